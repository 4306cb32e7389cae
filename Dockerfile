ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
# For a mirror of the npm registry. Docker passes the proxy variables on without their being declared.
ARG NPM_CONFIG_REGISTRY
WORKDIR /src
COPY . .
# The image holds the same package that `npm pack` gives everyone else. No dependency needs its install script.
RUN --mount=type=cache,target=/root/.npm --mount=type=secret,id=ca \
    if grep -qs "BEGIN CERTIFICATE" /run/secrets/ca; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi \
    && npm ci --ignore-scripts --no-audit --no-fund \
    && npm run build \
    && npm pack --ignore-scripts --loglevel=warn \
    && npm install --global --prefix /opt/roundtrip --ignore-scripts --no-audit --no-fund ./roundtrip-*.tgz

FROM ${NODE_IMAGE}
COPY --from=build /opt/roundtrip /opt/roundtrip
COPY --chmod=755 deploy/bin/ /usr/local/bin/
# A new volume takes its owner from the folder that it covers.
RUN install -d -o node -g node -m 750 /secrets
ENV ROUNDTRIP_HOST=0.0.0.0 PORT=3000
# The `node` user, by number, so that a runtime can verify that it is not root.
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=10s --start-period=2m CMD ["roundtrip-health"]
ENTRYPOINT ["roundtrip"]
CMD ["start"]
