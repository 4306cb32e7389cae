import { PrismaPg } from "@prisma/adapter-pg";
import { ColumnTypeEnum, type SqlDriverAdapter } from "@prisma/driver-adapter-utils";
import pg from "pg";

const oid = { char: 18, text: 25, charArray: 1002, nameArray: 1003, textArray: 1009 };
const readAs = new Map([
  [oid.char, oid.text],
  [oid.charArray, oid.textArray],
  [oid.nameArray, oid.textArray],
]);

type Query = pg.QueryConfig & { types?: pg.CustomTypesConfig };

/**
 * Prisma's pg adapter, taught the catalog types that the schema engine reads. The adapter refuses `"char"` and
 * `name[]`, so it is shown text; the engine then panics unless `"char"` columns are labelled as characters again.
 */
export class CatalogAdapter extends PrismaPg {
  /** The column types that Postgres reported, by the rows that they describe. */
  readonly #reported: WeakMap<object, number[]>;

  constructor(pool: pg.Pool) {
    const reported = new WeakMap<object, number[]>();
    const query = pool.query.bind(pool);
    Object.assign(pool, {
      async query(config: Query | string, values?: unknown[]): Promise<pg.QueryResult> {
        const result = await query(typeof config === "string" ? config : parsingAsText(config), values);
        const types = result.fields.map((field) => field.dataTypeID);
        reported.set(result.rows, types);
        for (const field of result.fields) field.dataTypeID = readAs.get(field.dataTypeID) ?? field.dataTypeID;
        return result;
      },
    });
    super(pool);
    this.#reported = reported;
  }

  override async connect(): ReturnType<PrismaPg["connect"]> {
    const driver = await super.connect();
    const queryRaw: SqlDriverAdapter["queryRaw"] = driver.queryRaw.bind(driver);
    driver.queryRaw = async (query) => {
      const result = await queryRaw(query);
      const reported = this.#reported.get(result.rows);
      const columnTypes = result.columnTypes.map((type, column) =>
        reported?.[column] === oid.char ? ColumnTypeEnum.Character : type,
      );
      return { ...result, columnTypes };
    };
    return driver;
  }
}

function parsingAsText(query: Query): Query {
  const { getTypeParser } = query.types ?? pg.types;
  return { ...query, types: { getTypeParser: (type, format) => getTypeParser(readAs.get(type) ?? type, format) } };
}
