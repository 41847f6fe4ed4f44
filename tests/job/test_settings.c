/* What the table of options says of each row is true. */
#include "tests/support/test.h"

#include "job/options/saved.h"

/* These take any text, and are judged when they are used. */
static bool takes_any_text(const shotseg_option *option) {
    return ss_option_named(option->name)->parse == ss_option_text;
}

static void nonsense_is_refused_by_name_and_changes_nothing(void **state) {
    (void)state;
    shotseg_context *context = shotseg_open(NULL, NULL);
    require(context);
    size_t refused = 0;
    for (size_t i = 0; shotseg_option_at(i); i++) {
        const shotseg_option *option = shotseg_option_at(i);
        if (takes_any_text(option))
            continue;
        shotseg_error error;
        if (shotseg_set(context, option->name, "$NONSENSE", &error))
            fail_msg("--%s took nonsense", option->name);
        assert_int_equal(error.status, SHOTSEG_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, option->name));
        assert_null(shotseg_get(context, option->name));
        refused++;
    }
    assert_in_range(refused, 40, MOST_OPTIONS);
    assert_false(shotseg_set(context, "threshold", "3", NULL));
    assert_true(shotseg_prepare(context, NULL));

    assert_true(shotseg_set(context, "start", "5", NULL));
    assert_true(shotseg_set(context, "end", "4", NULL));
    assert_false(shotseg_prepare(context, NULL));
    shotseg_close(context);
}

static void stated_defaults_and_ranges_hold(void **state) {
    (void)state;
    for (size_t i = 0; shotseg_option_at(i); i++) {
        const shotseg_option *stated = shotseg_option_at(i);
        const Option *option = ss_option_at(i);
        Settings settings = DEFAULT_SETTINGS;
        assert_true(stated->calls);
        assert_true(ss_settings_set(&settings, option, stated->default_value, NULL));
        assert_false(ss_option_changed(&settings, option));
        if (stated->type != SHOTSEG_OPTION_INTEGER && stated->type != SHOTSEG_OPTION_NUMBER)
            continue;
        g_autofree char *highest = g_strdup_printf("%.0f", stated->high),
                        *beyond = g_strdup_printf("%.0f", stated->high + 1);
        assert_true(ss_settings_set(&settings, option, highest, NULL));
        assert_false(ss_settings_set(&settings, option, beyond, NULL));
    }
}

/* A value other than the default, where the type does not tell one. */
static const char *other_value(const shotseg_option *option) {
    static const char *const VALUES[][2] = {
        {"model", "open"},
        {"describe", "motion,faces,text,groups"},
        {"min-shot", "9f"},
        {"duration", "9s"},
        {"subtitle-encoding", "GBK"},
        {"crop", "8:8:1:2"},
        {"frame-rate", "24"},
        {"cascade", "/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml"}};
    for (size_t i = 0; i < SS_COUNT(VALUES); i++)
        if (strcmp(option->name, VALUES[i][0]) == 0)
            return VALUES[i][1];
    if (option->type == SHOTSEG_OPTION_CHOICE)
        return strrchr(option->value, '|') + 1;
    if (option->type == SHOTSEG_OPTION_SWITCH)
        return strcmp(option->default_value, "true") == 0 ? "false" : "true";
    return option->type == SHOTSEG_OPTION_INTEGER ? "7" : "0.25";
}

/* It has what some of the options need beside them. */
static shotseg_context *describing_context(void) {
    shotseg_context *context = shotseg_open(NULL, NULL);
    require(context);
    assert_true(shotseg_set(context, "describe", "motion,faces,text", NULL));
    assert_true(shotseg_set(context, "frame-rate", "25", NULL));
    return context;
}

/* Preparing for --ocr-language would need Tesseract, and the digest does not. */
static char *digest_text(shotseg_context *context) {
    if (!shotseg_get(context, "ocr-language"))
        assert_true(shotseg_prepare(context, NULL));
    return ss_settings_digest_text(context, NULL);
}

static void assert_restored(const shotseg_context *context, const Option *option) {
    AUTO_RESULT *result = ss_result_new();
    require(result && ss_save_settings(context, result));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    Settings restored = DEFAULT_SETTINGS;
    ss_restore_settings(&restored, result, texts);
    assert_memory_equal((const char *)&restored + option->offset, (const char *)&context->settings + option->offset,
                        option->size);
}

static void what_changes_a_result_is_in_its_digest_and_comes_back_from_it(void **state) {
    (void)state;
    shotseg_context *usual_context = describing_context();
    g_autofree char *usual = digest_text(usual_context);
    shotseg_close(usual_context);
    for (size_t i = 0; shotseg_option_at(i); i++) {
        const shotseg_option *option = shotseg_option_at(i);
        if (!option->changes_result)
            continue;
        shotseg_context *context = describing_context();
        assert_true(shotseg_prepare(context, NULL));
        assert_true(shotseg_set(context, option->name, other_value(option), NULL));
        g_autofree char *changed = digest_text(context);
        if (strcmp(changed, usual) == 0)
            fail_msg("batch would not notice --%s", option->name);
        if (!(ss_option_at(i)->flags & (SAVED_ELSEWHERE | FOR_DESCRIBING)))
            assert_restored(context, ss_option_at(i));
        shotseg_close(context);
    }
}

static void clean_lasts_while_an_option_asks_for_it(void **state) {
    (void)state;
    Settings settings = DEFAULT_SETTINGS;
    const Option *length = ss_option_named("min-length"), *blur = ss_option_named("max-blur");
    require(ss_settings_set(&settings, length, "2", NULL));
    require(ss_settings_set(&settings, blur, "0.5", NULL));
    require(ss_settings_set(&settings, length, NULL, NULL));
    assert_true(settings.limits.clean);
    require(ss_settings_set(&settings, blur, NULL, NULL));
    assert_false(settings.limits.clean);

    require(ss_settings_set(&settings, ss_option_named("clean"), "true", NULL));
    require(ss_settings_set(&settings, blur, NULL, NULL));
    assert_true(settings.limits.clean);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(clean_lasts_while_an_option_asks_for_it),
                                       cmocka_unit_test(nonsense_is_refused_by_name_and_changes_nothing),
                                       cmocka_unit_test(stated_defaults_and_ranges_hold),
                                       cmocka_unit_test(what_changes_a_result_is_in_its_digest_and_comes_back_from_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
