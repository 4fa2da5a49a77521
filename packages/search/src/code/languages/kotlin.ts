import type { Node } from 'web-tree-sitter';
import type { ChunkKind } from '../symbols/outline.ts';
import {
  blanks,
  childOfType,
  type Definition,
  type DefinitionRule,
  field,
  functionKind,
  unlessLocal,
  valueKind,
} from './grammar-rules.ts';
import { importOf } from './import-rules.ts';
import { jvmImports } from './java.ts';
import { receiverIn } from './kotlin-declarations.ts';
import { kotlinScopes } from './kotlin-scopes.ts';
import { kotlinTests } from './kotlin-tests.ts';
import type { Language } from './language.ts';

/** A name in backticks, such as a test's, goes by what is between them. */
function nameOf(name: Node | null | undefined): Pick<Definition, 'name' | 'spelling'> {
  return { name, spelling: name?.text.replaceAll('`', '') };
}

/** An extension belongs to the type that it extends. */
function ownerOf(node: Node): string | undefined {
  const receiver = receiverIn(node);
  const type = receiver?.type === 'nullable_type' ? receiver.firstNamedChild : receiver;
  return type?.namedChildren.findLast((each) => each.type === 'identifier')?.text;
}

function typeOf(node: Node, kind: ChunkKind): Definition {
  const body = node.namedChildren.find(({ type }) => type.endsWith('class_body'));
  return { ...nameOf(field(node, 'name')), kind, body: body ?? null };
}

const classDeclaration: DefinitionRule = (node) => {
  if (childOfType(node, 'interface')) return typeOf(node, 'Interface');
  const isEnum = childOfType(node, 'modifiers')?.children.some(({ text }) => text === 'enum');
  return typeOf(node, isEnum ? 'Enum' : 'Class');
};

const companion: DefinitionRule = (node) => {
  const unnamed = { name: childOfType(node, 'companion'), spelling: 'Companion' };
  return { ...typeOf(node, 'Class'), ...(field(node, 'name') ? {} : unnamed), isUnspoken: true };
};

const property: DefinitionRule = (node, surroundings) => {
  const variable = childOfType(node, 'variable_declaration');
  const name = childOfType(variable, 'identifier');
  if (!name) return undefined;
  return { ...nameOf(name), kind: valueKind(name, surroundings), owner: ownerOf(node) };
};

/** A constructor on a line below its class's name, as some formatters have it. */
const HEAD_OF_CONSTRUCTOR =
  /\bclass \w+(?:<.{1,200}>)?(?:\s+(?:@[\w.]+(?:\(.{0,200}\))?|private|internal|protected|public|actual)){0,8}\s+constructor\b/g;
/** A modifier that is a variable here, as in `inline = true`. */
const MODIFIER_AS_NAME =
  /^([ \t]*)(?=(?:inline|infix|internal|const|open|operator|override|abstract|external|enum|sealed|final|public|private|suspend|vararg)(?: [-+]?= |\.))\w/gm;
/** The grammar wants a line's end or a semicolon after the last member of a class. */
const END_OF_SHORT_BODY =
  /(\b(?:class|object|interface)\b[^{\n]{0,200}\{ .{0,400}[^;,]) (?=\}\)*$)/gm;

function prepare(text: string): string {
  return text
    .replace(HEAD_OF_CONSTRUCTOR, (head) => head.replaceAll('\n', ' '))
    .replace(MODIFIER_AS_NAME, '$1_')
    .replace(END_OF_SHORT_BODY, '$1;')
    .replace(/(?<=[ (])\$\$+(?=")/g, blanks);
}

export const kotlin: Language = {
  name: 'kotlin',
  endings: ['kt', 'kts'],
  parser: {
    // The build copies it beside the program.
    wasm: './tree-sitter-kotlin.wasm',
    definitions: {
      class_declaration: classDeclaration,
      object_declaration: (node) => typeOf(node, 'Class'),
      companion_object: companion,
      enum_entry: (node) => ({ ...nameOf(childOfType(node, 'identifier')), kind: 'Const' }),
      type_alias: (node) => ({ name: field(node, 'type'), kind: 'TypeAlias' }),
      function_declaration: (node, surroundings) => ({
        ...nameOf(field(node, 'name')),
        kind: functionKind(surroundings),
        owner: ownerOf(node),
        body: childOfType(node, 'function_body'),
      }),
      secondary_constructor: (node) => ({
        name: childOfType(node, 'constructor'),
        kind: 'Method',
        body: childOfType(node, 'block'),
      }),
      property_declaration: unlessLocal(property),
      class_parameter: (node) =>
        childOfType(node, 'val', 'var')
          ? [{ ...nameOf(childOfType(node, 'identifier')), kind: 'Field' }]
          : undefined,
    },
    comments: ['line_comment', 'block_comment'],
    strings: ['string_literal', 'multiline_string_literal'],
    interpolation: /(?<!\\)\$(?:\w+|\{[^}]{0,400}\})/g,
    closures: ['lambda_literal', 'anonymous_function', 'anonymous_initializer', 'getter', 'setter'],
    prepare,
  },
  scopes: kotlinScopes,
  tests: kotlinTests,
  imports: {
    ...jvmImports,
    nodes: { import: (node) => importOf(childOfType(node, 'qualified_identifier'), 'import') },
  },
  // Gradle's source sets, such as `commonTest` and `androidTest`.
  roles: { test: /(?:^|\/)src\/\w+Test\// },
};
