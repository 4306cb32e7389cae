import { type ReadingStore, readingVersion } from "@roundtrip/tools";
import type pg from "pg";

/** What was made of each document, shared by all processes. A reading goes when its blob does. */
export function readingStore(pool: pg.Pool): ReadingStore {
  return {
    async get(sha256) {
      const sql = "SELECT packed FROM readings WHERE sha256 = $1 AND version = $2";
      return (await pool.query<{ packed: Buffer }>(sql, [sha256, readingVersion])).rows[0]?.packed;
    },
    async put(sha256, packed) {
      await pool.query(
        `INSERT INTO readings (sha256, version, packed) SELECT sha256, $2, $3 FROM blobs WHERE sha256 = $1 FOR KEY SHARE
         ON CONFLICT (sha256) DO UPDATE SET version = excluded.version, packed = excluded.packed`,
        [sha256, readingVersion, packed],
      );
    },
  };
}
