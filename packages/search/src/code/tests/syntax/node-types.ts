/** The grammars' words for what all languages have. No word means two things among them. */

function types(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Each child is a statement or a member. */
export const BLOCKS = types(`
  module program source_file translation_unit compilation_unit block statement_block
  compound_statement body_statement class_body declaration_list field_declaration_list then do_group`);

export const NAMED_FUNCTIONS = types(`
  function_definition function_declaration generator_function_declaration method_definition
  method_declaration function_item method singleton_method local_function_statement
  constructor_declaration`);

export const CLOSURES = types(`
  arrow_function function_expression generator_function lambda func_literal closure_expression
  lambda_expression anonymous_function`);

export const TYPE_DEFINITIONS = types(`
  class_definition class_declaration abstract_class_declaration class struct_item enum_item
  trait_item type_item mod_item macro_definition type_spec enum_declaration record_declaration
  interface_declaration struct_declaration trait_declaration struct_specifier class_specifier
  preproc_def preproc_function_def`);

export const CALLS = types(`
  call call_expression method_invocation invocation_expression macro_invocation command
  function_call_expression member_call_expression scoped_call_expression`);

/** The first part is the owner, and the last is its member. */
export const MEMBERS = types(`
  attribute member_expression selector_expression field_expression field_access scoped_identifier
  member_access_expression scope_resolution qualified_identifier qualified_type`);

export const INDEXES = types(`
  subscript subscript_expression index_expression array_access element_reference
  element_access_expression`);

export const NAMES = types(`
  identifier type_identifier package_identifier constant instance_variable variable_name name
  shorthand_property_identifier shorthand_property_identifier_pattern command_name namespace_identifier`);

/** Each with the field that holds the new names. */
export const DECLARATIONS = new Map(
  Object.entries({
    variable_declarator: 'name',
    short_var_declaration: 'left',
    var_spec: 'name',
    const_spec: 'name',
    range_clause: 'left',
    let_declaration: 'pattern',
    const_item: 'name',
    static_item: 'name',
    init_declarator: 'declarator',
    assignment: 'left',
    named_expression: 'name',
    as_pattern: 'alias',
    variable_assignment: 'name',
    for_statement: 'left',
    for_in_statement: 'left',
    for_in_clause: 'left',
    for_expression: 'pattern',
    enhanced_for_statement: 'name',
    foreach_statement: 'left',
  }),
);

/** The first part is what changes. */
export const ASSIGNMENTS = types(`
  assignment assignment_expression assignment_statement augmented_assignment operator_assignment
  augmented_assignment_expression compound_assignment_expr update_expression inc_statement
  dec_statement delete_statement`);

export const LOOPS = types(`
  for_statement for_in_statement for_expression enhanced_for_statement foreach_statement for
  for_range_loop while_statement while_expression loop_expression while`);

export const CONDITIONS = types(`
  if_statement if_expression if unless if_modifier unless_modifier ternary_expression
  conditional_expression preproc_if preproc_ifdef switch_statement`);

export const JUMPS = types(`
  return_statement return_expression return break_statement break_expression break next
  continue_statement continue_expression goto_statement`);

export const THROWS = types('raise_statement throw_statement throw_expression');

export const LISTS = types(`
  list tuple set dictionary array object hash literal_value array_expression array_initializer
  element_value_array_initializer initializer_expression array_creation_expression initializer_list`);

export function isFunction({ type }: { type: string }): boolean {
  return NAMED_FUNCTIONS.has(type) || CLOSURES.has(type);
}

/** The number in a call such as `t.plan(3)`. It rises when assertions are added. */
export const ASSERTION_COUNT = 'assertion_count';
