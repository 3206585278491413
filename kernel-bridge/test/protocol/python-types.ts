/** The records that Python sends and reads, as TypedDicts and Literals. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import * as z from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** Whatever these refer to is written too. */
const ROOTS = [
  'Operation',
  'Kind',
  'Stack',
  'Integers',
  'KernelRequest',
  'Environment',
  'Outcome',
  'ReportedStatus',
  'Inquiry',
  'Answer',
  'Want',
  'Supply',
  'Trial',
  'TrialProgress',
  'DeathEvent',
  'Report',
  'KernelNote',
  'Running',
  'ServerNote',
  'MonitorCommand',
  'ActionReply',
  'Snapshot'
];
/** Within an operation, Python holds the arrays themselves until it sends them. */
const ARRAYS = ['Stack', 'Integers'];
const SCALARS: Record<string, string> = {
  boolean: 'bool',
  integer: 'int',
  null: 'None',
  number: 'float',
  string: 'str'
};
const HEADING = `"""The protocol's records. Import them only under \`\`TYPE_CHECKING\`\`.

\`\`npm run generate\`\` writes this file from the bridge's zod schemas.
"""

# fmt: off
# ruff: noqa: E501
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, TypedDict


class PendingArray(Protocol):
    array: Any

    def record(self) -> "Stack | Integers": ...`;

/** Every record, union and enum that the protocol exports, by its name there. */
async function namedSchemas(): Promise<Record<string, Schema>> {
  const registry = z.registry<{ id: string }>();
  for (const folder of ['protocol', 'messages', 'operations']) {
    const path = join(import.meta.dirname, '../../src', folder);
    const files = readdirSync(path).sort();
    for (const file of files.filter(name => name.endsWith('.ts'))) {
      const module = (await import(join(path, file))) as object;
      for (const [id, value] of Object.entries(module)) {
        const isNamed = [z.ZodObject, z.ZodUnion, z.ZodEnum].some(
          kind => value instanceof kind
        );
        if (isNamed && !registry.has(value as z.ZodType)) {
          registry.add(value as z.ZodType, { id });
        }
      }
    }
  }
  return z.toJSONSchema(registry).schemas;
}

function pascal(text: string): string {
  return text.replace(/(?:^|-)(\w)/g, (_, first: string) =>
    first.toUpperCase()
  );
}

function valuesOf(schema: Schema): unknown[] | undefined {
  return schema.enum ?? ('const' in schema ? [schema.const] : undefined);
}

/** A member of a union is named after the values of its first field. */
function tagOf({ properties = {} }: Schema): string {
  const [first = {}] = Object.values(properties) as Schema[];
  return pascal(valuesOf(first)?.join('-') ?? '');
}

class Writer {
  constructor(schemas: Record<string, Schema>) {
    this._schemas = schemas;
  }

  /** Each follows those that it uses. */
  get definitions(): string[] {
    return [...this._definitions.values()];
  }

  define(name: string, isInOperation: boolean): string {
    if (isInOperation && ARRAYS.includes(name)) {
      return 'PendingArray';
    }
    if (!this._definitions.has(name)) {
      const schema = this._schemas[name];
      const type = this._type(schema, name, isInOperation);
      if (type !== name) {
        this._add(name, `${name} = ${type}`);
      }
    }
    return name;
  }

  private _type(schema: Schema, name: string, isInOperation: boolean): string {
    const inner = (part: unknown, partName = name) =>
      this._type(part as Schema, partName, isInOperation);
    const members = schema.anyOf ?? schema.oneOf;
    const values = valuesOf(schema);
    if (schema.$ref) {
      return this.define(schema.$ref, isInOperation);
    } else if (members) {
      const isTagged = members.filter(each => each.properties).length > 1;
      const union = members
        .map(each => inner(each, (isTagged ? tagOf(each) : '') + name))
        .join(' | ');
      return isTagged ? this._add(name, `${name} = ${union}`) : union;
    } else if (values) {
      const texts = values.map(each =>
        typeof each === 'boolean' ? pascal(`${each}`) : JSON.stringify(each)
      );
      return `Literal[${texts.join(', ')}]`;
    } else if (schema.type === 'array') {
      const items = (schema.prefixItems ?? [schema.items]).map(each =>
        inner(each, `${name}Item`)
      );
      return `Sequence[${[...new Set(items)].join(' | ')}]`;
    } else if (schema.properties) {
      const fields = Object.entries(schema.properties).map(([key, each]) => {
        const type = inner(each, name + pascal(key));
        const isRequired = schema.required?.includes(key);
        return `    ${key}: ${isRequired ? type : `NotRequired[${type}]`}`;
      });
      return this._add(
        name,
        [`class ${name}(TypedDict):`, ...fields].join('\n')
      );
    } else if (schema.type === 'object') {
      return `Mapping[str, ${inner(schema.additionalProperties)}]`;
    }
    return (
      [schema.type ?? []]
        .flat()
        .map(each => SCALARS[each])
        .join(' | ') || 'Any'
    );
  }

  private _add(name: string, definition: string): string {
    if (this._definitions.has(name)) {
      throw new Error(`Two records would both be named ${name} in Python.`);
    }
    this._definitions.set(name, definition);
    return name;
  }

  private readonly _schemas: Record<string, Schema>;
  private readonly _definitions = new Map<string, string>();
}

export async function pythonTypes(): Promise<string> {
  const writer = new Writer(await namedSchemas());
  for (const name of ROOTS) {
    writer.define(name, name === 'Operation');
  }
  return `${[HEADING, ...writer.definitions].join('\n\n\n')}\n`;
}
