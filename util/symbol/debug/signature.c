/*
 * gcc gives no mangled name to C++ functions that are local to their unit: static ones, lambdas,
 * and templates that are instantiated with such. For those, this spells out the declaration.
 */
#include "util/symbol/debug/signature.h"

#include "util/base/array.h"
#include "util/symbol/debug/entry.h"

#include <dwarf.h>

/* Ends the circles of damaged entries, and types that double at each level of nesting. */
#define MOST_STEPS 500

struct speller {
	struct strbuf *out;
	int nr_steps;
};

static void add_type(struct speller *speller, Dwarf_Die type, const char *declarator);
static void add_qualified(struct speller *speller, Dwarf_Die *entry);

static int tag_of(Dwarf_Die *entry)
{
	return entry->addr ? dwarf_tag(entry) : DW_TAG_invalid;
}

static Dwarf_Die type_of(Dwarf_Die *entry)
{
	return entry_reference(entry, DW_AT_type);
}

static bool has_flag(Dwarf_Die *entry, unsigned name)
{
	return dwarf_hasattr_integrate(entry, name);
}

static Dwarf_Die without_qualifiers(Dwarf_Die type)
{
	Dwarf_Die peeled;

	return type.addr && dwarf_peel_type(&type, &peeled) == 0 ? peeled : (Dwarf_Die){ 0 };
}

static const char *base_type_name(const char *name)
{
	static const char *const spellings[][2] = {
		{ "short int", "short" },
		{ "short unsigned int", "unsigned short" },
		{ "long int", "long" },
		{ "long unsigned int", "unsigned long" },
		{ "long long int", "long long" },
		{ "long long unsigned int", "unsigned long long" },
		{ "__int128 unsigned", "unsigned __int128" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		if (!strcmp(name, spellings[i][0]))
			return spellings[i][1];
	return name;
}

static void add_separator(struct speller *speller, size_t start)
{
	strbuf_addstr(speller->out, speller->out->len > start ? ", " : "");
}

/* The list began at `start`. Returns whether `this` points to something constant. */
static bool add_parameter_types(struct speller *speller, Dwarf_Die *parent, size_t start)
{
	bool is_const = false;

	entry_for_each_child(child, parent) {
		Dwarf_Die type = without_qualifiers(type_of(&child)), target = type_of(&type);
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_formal_parameter && has_flag(&child, DW_AT_artificial)) {
			is_const |= tag_of(&target) == DW_TAG_const_type;
		} else if (tag == DW_TAG_formal_parameter) {
			add_separator(speller, start);
			add_type(speller, type, "");
		} else if (tag == DW_TAG_unspecified_parameters) {
			add_separator(speller, start);
			strbuf_addstr(speller->out, "...");
		} else if (tag == DW_TAG_GNU_formal_parameter_pack &&
			   speller->nr_steps++ < MOST_STEPS) {
			add_parameter_types(speller, &child, start);
		}
	}
	return is_const;
}

static bool add_parameters(struct speller *speller, Dwarf_Die *function)
{
	strbuf_addch(speller->out, '(');
	bool is_const = add_parameter_types(speller, function, speller->out->len);

	strbuf_addch(speller->out, ')');
	return is_const;
}

static void add_function_type(struct speller *speller, Dwarf_Die *type, const char *declarator)
{
	add_type(speller, type_of(type), "");
	strbuf_addf(speller->out, *declarator ? " (%s)" : " %s", declarator);
	add_parameters(speller, type);
}

static void add_array_type(struct speller *speller, Dwarf_Die *type, const char *declarator)
{
	add_type(speller, type_of(type), "");
	strbuf_addf(speller->out, *declarator ? " (%s) " : " %s", declarator);
	entry_for_each_child(bounds, type)
		strbuf_addf(speller->out, "[%u]", entry_number(&bounds, DW_AT_upper_bound) + 1U);
}

/* What a type adds to the one that it is made from; NULL if it stands alone. */
static const char *mark_of(Dwarf_Die *type)
{
	switch (tag_of(type)) {
	case DW_TAG_pointer_type:
		return "*";
	case DW_TAG_reference_type:
		return "&";
	case DW_TAG_rvalue_reference_type:
		return "&&";
	case DW_TAG_const_type:
		return " const";
	case DW_TAG_volatile_type:
		return " volatile";
	case DW_TAG_typedef:
	case DW_TAG_restrict_type:
		return "";
	default:
		return NULL;
	}
}

/* A structure without a name goes by that of its typedef. */
static bool names_its_type(Dwarf_Die *type)
{
	Dwarf_Die target = type_of(type);

	return tag_of(type) == DW_TAG_typedef && !entry_string(&target, DW_AT_name) &&
	       (tag_of(&target) == DW_TAG_structure_type || tag_of(&target) == DW_TAG_union_type ||
		tag_of(&target) == DW_TAG_enumeration_type) &&
	       entry_string(&target, DW_AT_linkage_name);
}

/* `declarator` is what the types around this one have added, such as " const*". */
static void add_type(struct speller *speller, Dwarf_Die type, const char *declarator)
{
	struct strbuf longer = { 0 };

	if (speller->nr_steps++ > MOST_STEPS)
		return;
	if (mark_of(&type) && !names_its_type(&type)) {
		strbuf_addf(&longer, "%s%s", mark_of(&type), declarator);
		add_type(speller, type_of(&type), strbuf_str(&longer));
		strbuf_release(&longer);
	} else if (tag_of(&type) == DW_TAG_subroutine_type) {
		add_function_type(speller, &type, declarator);
	} else if (tag_of(&type) == DW_TAG_array_type) {
		add_array_type(speller, &type, declarator);
	} else {
		if (type.addr)
			add_qualified(speller, &type);
		strbuf_addf(speller->out, "%s%s", type.addr ? "" : "void", declarator);
	}
}

static void add_constant(struct speller *speller, Dwarf_Die *argument)
{
	Dwarf_Die type = without_qualifiers(type_of(argument));
	const char *name = entry_string(&type, DW_AT_name) ?: "";
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(argument, DW_AT_const_value, &attribute), &value);
	if (tag_of(&type) == DW_TAG_enumeration_type) {
		strbuf_addch(speller->out, '(');
		add_type(speller, type, ")");
		strbuf_addf(speller->out, "%jd", (intmax_t)value);
	} else if (!strcmp(name, "bool")) {
		strbuf_addstr(speller->out, value ? "true" : "false");
	} else {
		strbuf_addf(speller->out, "%jd%s%s", (intmax_t)value,
			    strstr(name, "unsigned") ? "u" : "", strstr(name, "long") ? "l" : "");
	}
}

static void add_template_arguments(struct speller *speller, Dwarf_Die *parent, size_t start)
{
	entry_for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_template_type_parameter) {
			add_separator(speller, start);
			add_type(speller, type_of(&child), "");
		} else if (tag == DW_TAG_template_value_parameter) {
			add_separator(speller, start);
			add_constant(speller, &child);
		} else if (tag == DW_TAG_GNU_template_parameter_pack &&
			   speller->nr_steps++ < MOST_STEPS) {
			add_template_arguments(speller, &child, start);
		}
	}
}

/* Where the arguments start in the name of a template's instance; or NULL. */
static const char *arguments_in(const char *name)
{
	int depth = 0;

	if (!span_ends_with(span_of(name), ">"))
		return NULL;
	for (const char *at = name + strlen(name); --at > name;) {
		depth += (*at == '>') - (*at == '<');
		if (!depth)
			return at;
	}
	return NULL;
}

/* The arguments in the name are spelled gcc's way, so they serve only if no entry has them. */
static void add_name(struct speller *speller, Dwarf_Die *entry, const char *name)
{
	const char *arguments = arguments_in(name);
	struct strbuf *out = speller->out;

	strbuf_add(out, arguments ? span_between(name, arguments + 1) : span_of(name));
	if (!arguments)
		return;
	size_t start = out->len;

	add_template_arguments(speller, entry, start);
	if (out->len == start)
		strbuf_addstr(out, arguments + 1);
	else
		strbuf_addstr(out, out->at[out->len - 1] == '>' ? " >" : ">");
}

/* None unless the entry is the class of a lambda. */
static Dwarf_Die call_operator_of(Dwarf_Die *entry)
{
	if (tag_of(entry) == DW_TAG_structure_type && !entry_string(entry, DW_AT_name))
		entry_for_each_child(child, entry)
			if (span_starts_with(span_of(entry_string(&child, DW_AT_name)),
					     "operator()"))
				return child;
	return (Dwarf_Die){ 0 };
}

static bool is_declared_before(Dwarf_Die *a, Dwarf_Die *b)
{
	int order = COMPARE(entry_number(a, DW_AT_decl_line), entry_number(b, DW_AT_decl_line));

	return order ? order < 0
		     : entry_number(a, DW_AT_decl_column) < entry_number(b, DW_AT_decl_column);
}

static int count_lambdas_before(struct speller *speller, Dwarf_Die *lambda, Dwarf_Die *scope)
{
	int count = 0;

	entry_for_each_child(child, scope) {
		if (dwarf_tag(&child) == DW_TAG_lexical_block && speller->nr_steps++ < MOST_STEPS)
			count += count_lambdas_before(speller, lambda, &child);
		else if (call_operator_of(&child).addr)
			count += is_declared_before(&child, lambda);
	}
	return count;
}

static Dwarf_Die scope_of(Dwarf_Die *entry)
{
	Dwarf_Die scope = entry_parent(entry);

	while (tag_of(&scope) == DW_TAG_lexical_block)
		scope = entry_parent(&scope);
	return scope;
}

/* As main() and those that are extern "C". */
static bool has_plain_symbol(Dwarf_Die *function, Dwarf_Die *scope)
{
	return has_flag(function, DW_AT_external) && !has_flag(function, DW_AT_linkage_name) &&
	       !has_flag(function, DW_AT_MIPS_linkage_name) &&
	       tag_of(scope) == DW_TAG_compile_unit &&
	       !arguments_in(entry_string(function, DW_AT_name) ?: "");
}

static void add_qualified(struct speller *speller, Dwarf_Die *entry)
{
	if (speller->nr_steps++ > MOST_STEPS)
		return;
	Dwarf_Die declaration = entry_declaration(entry), scope = scope_of(&declaration);
	Dwarf_Die call = call_operator_of(entry);
	const char *name = entry_string(entry, DW_AT_name);
	int tag = tag_of(entry);

	if (scope.addr && entry_parent(&scope).addr) {
		add_qualified(speller, &scope);
		strbuf_addstr(speller->out, "::");
	}
	if (call.addr) {
		strbuf_addstr(speller->out, "{lambda");
		add_parameters(speller, &call);
		strbuf_addf(speller->out, "#%d}", count_lambdas_before(speller, entry, &scope) + 1);
	} else if (!name) {
		strbuf_addstr(speller->out,
			      tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed type}");
	} else if (tag != DW_TAG_subprogram) {
		add_name(speller, entry, base_type_name(name));
	} else {
		add_name(speller, &declaration, name);
		if (!has_plain_symbol(entry, &scope) && add_parameters(speller, &declaration))
			strbuf_addstr(speller->out, " const");
	}
}

static bool is_cplusplus(Dwarf_Die *entry)
{
	Dwarf_Die unit = { 0 };

	dwarf_diecu(entry, &unit, NULL, NULL);
	int language = entry_number(&unit, DW_AT_language);

	return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* The symbol of a function template has its return type, which a constructor lacks. */
static bool shows_return_type(Dwarf_Die *declaration, const char *name)
{
	const char *arguments = arguments_in(name);

	if (!arguments)
		return false;
	Dwarf_Die scope = entry_parent(declaration);
	const char *owner = entry_string(&scope, DW_AT_name) ?: "";

	return !span_equal(span_between(name, arguments),
			   (struct span){ owner, strcspn(owner, "<") });
}

void signature_add(struct strbuf *out, Dwarf_Die *function)
{
	const char *mangled = entry_string(function, DW_AT_linkage_name)
				      ?: entry_string(function, DW_AT_MIPS_linkage_name);
	const char *name = entry_string(function, DW_AT_name) ?: mangled ?: "[unnamed]";
	Dwarf_Die declaration = entry_declaration(function);
	struct speller speller = { out };

	/* In C, a linkage name is an alias such as __GI_memcpy. */
	if (mangled && mangled[0] == '_' && (mangled[1] == 'Z' || mangled[1] == 'R')) {
		strbuf_addstr(out, mangled);
	} else if (mangled || !is_cplusplus(&declaration)) {
		strbuf_addstr(out, name);
	} else {
		if (shows_return_type(&declaration, name))
			add_type(&speller, type_of(function), " ");
		add_qualified(&speller, &declaration);
	}
}
