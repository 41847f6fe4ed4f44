#include "tools/report/report_table.h"

#include "base/text.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>

void ss_report_table_start(FILE *stream) {
    fputs("name,shot,start_frame,end_frame,start_time,end_time,begins_with,confidence,blank,complete,edited,path,"
          "source_in,source_out,title,note,description,path_escaped\n",
          stream);
}

static void write_opening(FILE *stream, const shotseg_transition *transition) {
    if (transition)
        fprintf(stream, "%s,%.3f,", shotseg_transition_name(transition->type), transition->confidence);
    else
        fputs(",,", stream);
}

void ss_report_table_add(FILE *stream, const char *name, const shotseg_result *result) {
    static const char *const BLANKS[] = {"", "black", "white"};
    g_autofree char *escaped = ss_escaped_path(result->video.path);
    EditClock clock;
    ss_edit_clock(&clock, &result->video, NULL, NULL);
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        if (ss_shot_omitted(result, i))
            continue;
        ss_write_csv_cell(stream, name);
        fprintf(stream, ",%zu,%" PRId64 ",%" PRId64 ",%.6f,%.6f,", i + 1, shot->start.frame, shot->end.frame,
                shot->start.time, shot->end.time);
        write_opening(stream, ss_shot_opening(result, i));
        fprintf(stream, "%s,%s,%s,", BLANKS[shot->blank], result->complete ? "true" : "false",
                result->edited ? "true" : "false");
        ss_write_csv_cell(stream, result->video.path ? result->video.path : "");
        ss_write_timecode_cells(stream, &clock, shot);
        ss_write_text_cells(stream, result, i);
        fputc(',', stream);
        ss_write_csv_cell(stream, escaped ? escaped : "");
        fputc('\n', stream);
    }
}
