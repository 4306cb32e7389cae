// For `import()`: a bundle gives a CommonJS package no named exports there.
export { createPostgresBackend, Queue, runMigrations, Worker } from "bullmq";
