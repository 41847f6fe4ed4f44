/* Prints the first frame and the end of each shot: list_shots VIDEO */
#include <inttypes.h>
#include <shotseg.h>
#include <stdio.h>

int main(int argc, char **argv) {
    shotseg_error error = {.message = "usage: list_shots VIDEO"};
    shotseg_context *context = argc == 2 ? shotseg_open(NULL, &error) : NULL;
    shotseg_result *result = context ? shotseg_detect(context, argv[1], &error) : NULL;
    shotseg_close(context);
    if (!result) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const shotseg_shot *shot;
    for (size_t i = 0; (shot = shotseg_result_shot(result, i)); i++)
        printf("%" PRId64 " %" PRId64 "\n", shot->start.frame, shot->end.frame);
    shotseg_result_free(result);
    return 0;
}
