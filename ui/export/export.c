#include "ui/export/export.h"

struct table *report_stacks(const struct report *report)
{
	for (size_t i = 0; i < report->nr_tables; i++)
		if (report->tables[i]->calls)
			return report->tables[i];
	return report->tables_were_named
		       ? NULL
		       : comparison_table_with_stacks(&report->answer->comparison);
}

const struct causes *report_causes(const struct report *report)
{
	const struct causes *causes = &report->answer->comparison.causes;

	return causes->is_sure || report->causes_were_asked ? causes : NULL;
}
