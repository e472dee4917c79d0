#include "util/code/machine/reference.h"

#include "util/pair/names.h"

#include <ctype.h>
#include <inttypes.h>
#include <xxhash.h>

enum {
	MOST_READ = 1024, /* bytes of a string */
	MOST_SHOWN = 60,  /* of those; a hash stands for the rest */
	WIDEST_LOAD = 64, /* bytes */
};

/* Compilers number the static variables of functions, as in count.3. */
void reference_add_name(struct strbuf *out, const char *linkage_name)
{
	struct span name = span_of(linkage_name);
	const char *dot = strrchr(linkage_name, '.');

	if (span_ends_with(name, "@plt"))
		name.len -= strlen("@plt");
	else if (dot && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")])
		name = span_between(linkage_name, dot);
	symbol_stable_name(out, name);
}

struct explanation {
	struct image *image;
	struct strbuf text;
	uint64_t address;  /* of what a symbol of the binary names */
	size_t target_len; /* the target is this much of the text */
};

static enum meaning explain_symbol(struct explanation *out, const char *name, uint64_t offset)
{
	reference_add_name(&out->text, name);
	out->target_len = out->text.len;
	if (offset)
		strbuf_addf(&out->text, "+%#" PRIx64, offset);
	return MEANS_SYMBOL;
}

/* The length of the extension of a source file that the text starts with, or 0. */
static size_t source_extension(const char *text)
{
	struct span rest = span_of(".c .cc .cpp .cxx .c++ .C .h .hh .hpp .hxx .inc .inl .ipp .tcc "
				   ".def .cu .rs .f .f90 .F90 .y .l"),
		    extension;

	while (span_next(&rest, ' ', &extension))
		if (!strncmp(text, extension.at, extension.len) &&
		    !isalnum((unsigned char)text[extension.len]) && text[extension.len] != '_')
			return extension.len;
	return 0;
}

/*
 * __FILE__ holds the folder of the build, and macros put __LINE__ and more after it. So of a text
 * that has the path of a source file, only the name of that file counts. Empty if there is none.
 */
static struct span find_source_file(const char *text)
{
	for (const char *dot = text; (dot = strchr(dot, '.')); dot++) {
		const char *name = dot;
		size_t len = source_extension(dot);

		while (len && name > text &&
		       (isalnum((unsigned char)name[-1]) || strchr("_-+.", name[-1])))
			name--;
		if (name < dot && (name == text || name[-1] == '/' || name[-1] == '"'))
			return span_between(name, dot + len);
	}
	return (struct span){ 0 };
}

/* Bytes that UTF-8 never has are how a negative offset ends. */
static bool is_text(const char *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		unsigned char c = (unsigned char)bytes[i];

		if ((c < ' ' && !strchr("\t\n\r\033", c)) || c > 0xf4)
			return false;
	}
	return true;
}

static void add_quoted(struct strbuf *out, struct span text)
{
	strbuf_addch(out, '"');
	for (size_t i = 0; i < MIN(text.len, MOST_SHOWN); i++) {
		unsigned char c = (unsigned char)text.at[i];

		if (c == '\n')
			strbuf_addstr(out, "\\n");
		else if (c < ' ' || c > '~' || c == '"' || c == '\\')
			strbuf_addf(out, "\\x%02x", c);
		else
			strbuf_addch(out, (char)c);
	}
	strbuf_addch(out, '"');
	if (text.len > MOST_SHOWN)
		strbuf_addf(out, "...%08x", XXH32(text.at, text.len, 0));
}

static enum meaning explain_string(struct explanation *out, uint64_t address)
{
	char text[MOST_READ + 1];

	text[image_read(out->image, address, text, MOST_READ)] = '\0';
	if (!is_text(text, strlen(text)))
		return MEANS_SECTION;
	struct span file = find_source_file(text);

	add_quoted(&out->text, file.len ? file : span_of(text));
	out->target_len = out->text.len;
	return file.len ? MEANS_SOURCE_FILE : MEANS_STRING;
}

/*
 * A label without a size is grown up to the next symbol, which may be in another section. One that
 * marks the end of a section may be in none.
 */
static const struct symbol *symbol_at(const struct image *image, const struct section *section,
				      uint64_t address)
{
	const struct symbol *symbol = binary_symbol(image->binary, address);

	return symbol && symbol->start >= (section ? section->start : address) ? symbol : NULL;
}

static enum meaning explain_address(struct explanation *out, uint64_t address)
{
	const struct section *section = image_section(out->image, address);
	const struct symbol *symbol = symbol_at(out->image, section, address);
	enum meaning meaning = MEANS_SECTION;

	if (symbol) {
		out->address = address;
		return explain_symbol(out, symbol->name, address - symbol->start);
	}
	if (section && section->is_constant && !section->is_code && !section->is_relocated)
		meaning = explain_string(out, address);
	if (meaning == MEANS_SECTION)
		strbuf_addstr(&out->text, section ? section->name : "?");
	return meaning;
}

static enum meaning explain_pointer(struct explanation *out, const struct pointer *pointer)
{
	return pointer->import ? explain_symbol(out, pointer->import, pointer->value)
			       : explain_address(out, pointer->value);
}

/* Word by word, since even a vector constant may hold pointers. */
static enum meaning explain_content(struct explanation *out, uint64_t address, size_t size)
{
	enum meaning meaning = MEANS_CONTENT;
	struct pointer pointer;

	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		if (at)
			strbuf_addch(&out->text, ' ');
		if (size - at >= sizeof(word) &&
		    image_pointer(out->image, address + at, &pointer)) {
			meaning = explain_pointer(out, &pointer);
			continue;
		}
		image_read(out->image, address + at, &word, MIN(size - at, sizeof(word)));
		strbuf_addf(&out->text, "=%#" PRIx64, word);
	}
	if (meaning == MEANS_CONTENT || size > sizeof(uint64_t))
		out->target_len = out->text.len;
	return size > sizeof(uint64_t) ? MEANS_CONTENT : meaning;
}

static enum meaning explain_thread_offset(struct explanation *out, uint64_t offset)
{
	const struct symbol *symbol = image_thread_symbol(out->image, offset);

	return symbol ? explain_symbol(out, symbol->name, offset - symbol->start) : MEANS_ITSELF;
}

/* A slot without a symbol has an address, or else the offset of a thread-local variable. */
static enum meaning explain_slot(struct explanation *out, uint64_t address)
{
	struct pointer pointer;

	if (image_pointer(out->image, address, &pointer) &&
	    (pointer.import || !pointer.is_thread_offset))
		return explain_pointer(out, &pointer);
	if (pointer.is_thread_offset && explain_thread_offset(out, pointer.value) == MEANS_SYMBOL)
		return MEANS_SYMBOL;
	strbuf_addstr(&out->text, ".got");
	return MEANS_SECTION;
}

static enum meaning explain_data(struct explanation *out, uint64_t address, size_t size)
{
	const struct section *section = image_section(out->image, address);
	uint64_t slot = image_stub_slot(out->image, address);

	if (slot)
		return explain_slot(out, slot);
	if (section && span_starts_with(span_of(section->name), ".got"))
		return explain_slot(out, address);
	if (size && section && section->is_constant && !symbol_at(out->image, section, address))
		return explain_content(out, address, MIN(size, WIDEST_LOAD));
	return explain_address(out, address);
}

bool reference_may_be_address(const struct reference *reference, const struct image *image)
{
	if (reference->kind == REFERENCE_NUMBER)
		return image->is_fixed && image_section(image, reference->value);
	return reference->kind == REFERENCE_BRANCH || reference->kind == REFERENCE_ADDRESS;
}

/* No constant is taken for an address in the middle of a function. */
static bool is_within_function(const struct image *image, uint64_t value)
{
	const struct section *section = image_section(image, value);
	const struct symbol *symbol = section->is_code ? symbol_at(image, section, value) : NULL;

	return symbol && symbol->start != value;
}

static enum meaning explain(struct explanation *out, const struct reference *reference)
{
	if (reference->kind == REFERENCE_THREAD)
		return explain_thread_offset(out,
					     reference->value - (uint64_t)out->image->thread_block);
	if (!reference_may_be_address(reference, out->image) ||
	    (reference->kind == REFERENCE_NUMBER &&
	     is_within_function(out->image, reference->value)))
		return MEANS_ITSELF;
	return explain_data(out, reference->value, reference->size);
}

void reference_explain(struct reference *reference, struct image *image, struct arena *strings)
{
	struct explanation out = { .image = image };

	reference->meaning = explain(&out, reference);
	if (reference->meaning != MEANS_ITSELF)
		reference->text = arena_copy(strings, strbuf_span(&out.text));
	if (reference->meaning == MEANS_SYMBOL)
		reference->address = out.address;
	if (out.target_len)
		reference->target =
			out.target_len == out.text.len
				? reference->text
				: arena_copy(strings, (struct span){ out.text.at, out.target_len });
	strbuf_release(&out.text);
}
