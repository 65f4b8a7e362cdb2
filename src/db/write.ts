import { type Query, type Statement, statement } from "./sql.js";

const prepared = new Map<string, Statement<never>>();

/**
 * One statement made of steps. PostgreSQL sets up every step that it is given, with its triggers
 * and indexes, so each write has only those that it needs. Each combination is prepared once.
 */
export class Write {
  private readonly steps: string[] = [];
  private readonly values: unknown[] = [];
  private gate?: string;

  /** The SQL that stands for a value. */
  value(value: unknown, type: string): string {
    const parameter = `$${this.values.push(value)}::${type}`;
    return this.gate ? `(SELECT ${parameter} FROM ${this.gate})::${type}` : parameter;
  }

  step(name: string, text: string): void {
    this.steps.push(`${name} AS (${text})`);
  }

  /** A step on some rows, which it is given as a JSON array. With none, there is no step. */
  stepOn(rows: unknown[], name: string, text: (json: string) => string): void {
    if (rows.length > 0) this.step(name, text(this.value(JSON.stringify(rows), "json")));
  }

  /** Unless this step returns a row, later values are null. So every later step must take one. */
  dependOn(name: string): void {
    this.gate = name;
  }

  send<Row>(query: Query, select = "SELECT"): Promise<Row[]> {
    const text = `WITH ${this.steps.join(", ")} ${select}`;
    const known = prepared.get(text) ?? statement(`write_${prepared.size}`, text);
    prepared.set(text, known);
    return query(known, ...this.values);
  }
}
