/*
 * Arrow's metadata is in FlatBuffers, which need only that an offset points forward. So each table
 * here is written before what it refers to, and the reference is filled in when that follows.
 */
#include "ui/export/arrow-file.h"

#include <math.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they are");

#define MAGIC "ARROW1"
#define CONTINUATION 0xffffffff

enum {
	VERSION_5 = 4,
	DOUBLE_PRECISION = 2,
	HEADER_SCHEMA = 1,
	HEADER_RECORD_BATCH = 3,
};

static void put(struct strbuf *out, uint64_t value, size_t size)
{
	strbuf_add(out, (struct span){ (const char *)&value, size });
}

/* Pads until `ahead` more bytes would end on a multiple of 8. */
static void align(struct strbuf *out, size_t ahead)
{
	while ((out->len + ahead) % 8)
		put(out, 0, 1);
}

/* Points the reference at `place` to what is written next. */
static void resolve(struct strbuf *out, size_t place)
{
	uint32_t distance = (uint32_t)(out->len - place);

	memcpy(out->at + place, &distance, sizeof(distance));
}

/* Each field is in a slot of 8 bytes, which suits any scalar or reference. -1 leaves one out. */
static size_t put_table(struct strbuf *out, size_t reference, const int64_t *fields,
			size_t nr_fields)
{
	size_t vtable_size = 4 + 2 * nr_fields;

	align(out, vtable_size);
	put(out, vtable_size, 2);
	put(out, 8 + 8 * nr_fields, 2);
	for (size_t i = 0; i < nr_fields; i++)
		put(out, fields[i] < 0 ? 0 : 8 + 8 * i, 2);
	resolve(out, reference);
	put(out, vtable_size, 8);
	size_t first_slot = out->len;

	for (size_t i = 0; i < nr_fields; i++)
		put(out, (uint64_t)MAX(fields[i], 0), 8);
	return first_slot;
}

#define TABLE(out, reference, ...)                                  \
	put_table(out, reference, (const int64_t[]){ __VA_ARGS__ }, \
		  ARRAY_SIZE(((const int64_t[]){ __VA_ARGS__ })))
#define SLOT(table, field) ((table) + 8 * (size_t)(field))
#define LATER 0
#define OMITTED (-1)

/* Its items follow. */
static void begin_vector(struct strbuf *out, size_t reference, size_t count)
{
	align(out, 4);
	resolve(out, reference);
	put(out, count, 4);
}

static void put_field(struct strbuf *out, size_t reference, const struct arrow_column *column)
{
	/* name, nullable, the type's tag, the type, dictionary, children */
	size_t field = TABLE(out, reference, LATER, true, column->type, LATER, OMITTED, LATER);

	begin_vector(out, SLOT(field, 0), strlen(column->name));
	strbuf_add(out, (struct span){ column->name, strlen(column->name) + 1 });
	TABLE(out, SLOT(field, 3), column->type == ARROW_DOUBLE ? DOUBLE_PRECISION : OMITTED);
	begin_vector(out, SLOT(field, 5), 0);
}

static void put_schema(struct strbuf *out, size_t reference, const struct arrow_column *columns,
		       size_t nr_columns)
{
	size_t schema = TABLE(out, reference, OMITTED, LATER); /* endianness, fields */

	begin_vector(out, SLOT(schema, 1), nr_columns);
	size_t references = out->len;

	for (size_t i = 0; i < nr_columns; i++)
		put(out, LATER, 4);
	for (size_t i = 0; i < nr_columns; i++)
		put_field(out, references + 4 * i, &columns[i]);
}

/* Returns the reference to its header. */
static size_t begin_message(struct strbuf *out, int header_type, size_t body_size)
{
	put(out, LATER, 4);
	return SLOT(TABLE(out, 0, VERSION_5, header_type, LATER, (int64_t)body_size), 2);
}

/* Uses up `metadata`. */
static void put_message(struct strbuf *file, struct strbuf *metadata)
{
	align(metadata, 0);
	put(file, CONTINUATION, 4);
	put(file, metadata->len, 4);
	strbuf_add(file, strbuf_span(metadata));
	strbuf_release(metadata);
}

/* Moves a buffer to the body, and adds its place there to `places`. */
static void move_buffer(struct strbuf *body, struct strbuf *places, struct strbuf *buffer)
{
	put(places, body->len, 8);
	put(places, buffer->len, 8);
	strbuf_add(body, strbuf_span(buffer));
	align(body, 0);
	strbuf_release(buffer);
}

static void put_batch(struct strbuf *metadata, struct strbuf *body, struct arrow_column *columns,
		      size_t nr_columns)
{
	struct strbuf places = { 0 };

	for (struct arrow_column *column = columns; column < columns + nr_columns; column++) {
		move_buffer(body, &places, &column->validity);
		if (column->type == ARROW_STRING) {
			put(&column->offsets, column->values.len, 4);
			move_buffer(body, &places, &column->offsets);
		}
		move_buffer(body, &places, &column->values);
	}
	size_t header = begin_message(metadata, HEADER_RECORD_BATCH, body->len);
	/* length, nodes, buffers */
	size_t batch = TABLE(metadata, header, (int64_t)columns[0].length, LATER, LATER);

	begin_vector(metadata, SLOT(batch, 1), nr_columns);
	for (size_t i = 0; i < nr_columns; i++) {
		put(metadata, columns[i].length, 8);
		put(metadata, columns[i].nr_nulls, 8);
	}
	begin_vector(metadata, SLOT(batch, 2), places.len / 16);
	strbuf_add(metadata, strbuf_span(&places));
	strbuf_release(&places);
}

void arrow_write(FILE *out, struct arrow_column *columns, size_t nr_columns)
{
	struct strbuf file = { 0 }, metadata = { 0 }, body = { 0 }, footer = { 0 };

	strbuf_addstr(&file, MAGIC);
	align(&file, 0);
	put_schema(&metadata, begin_message(&metadata, HEADER_SCHEMA, 0), columns, nr_columns);
	put_message(&file, &metadata);
	size_t batch_start = file.len;

	put_batch(&metadata, &body, columns, nr_columns);
	put_message(&file, &metadata);

	put(&footer, LATER, 4);
	/* version, schema, dictionaries, batches */
	size_t table = TABLE(&footer, 0, VERSION_5, LATER, LATER, LATER);

	put_schema(&footer, SLOT(table, 1), columns, nr_columns);
	begin_vector(&footer, SLOT(table, 2), 0);
	begin_vector(&footer, SLOT(table, 3), 1);
	put(&footer, batch_start, 8);
	put(&footer, file.len - batch_start, 8);
	put(&footer, body.len, 8);

	strbuf_add(&file, strbuf_span(&body));
	put(&file, CONTINUATION, 8); /* with a length of 0, it ends the stream */
	strbuf_add(&file, strbuf_span(&footer));
	put(&file, footer.len, 4);
	strbuf_addstr(&file, MAGIC);
	fwrite(file.at, 1, file.len, out);
	strbuf_release(&file);
	strbuf_release(&body);
	strbuf_release(&footer);
}

static void add_bit(struct strbuf *bits, size_t index, bool value)
{
	if (index % 8 == 0)
		put(bits, 0, 1);
	bits->at[index / 8] = (char)(bits->at[index / 8] | value << index % 8);
}

static void end_value(struct arrow_column *column, bool valid)
{
	add_bit(&column->validity, column->length++, valid);
	column->nr_nulls += !valid;
}

void arrow_add_string(struct arrow_column *column, struct span text)
{
	put(&column->offsets, column->values.len, 4);
	strbuf_add(&column->values, text);
	end_value(column, true);
}

void arrow_add_double(struct arrow_column *column, double value)
{
	strbuf_add(&column->values, (struct span){ (const char *)&value, sizeof(value) });
	end_value(column, !isnan(value));
}

void arrow_add_boolean(struct arrow_column *column, bool value)
{
	add_bit(&column->values, column->length, value);
	end_value(column, true);
}
