/* Where a written matrix goes, and that it arrives whole or not at all. */
#include "formats/matrix_file.h"
#include "formats/output_file.h"
#include "support/testing.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_content(const char *path, const char *expected)
{
    char content[256] = "";
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    assert_true(read(descriptor, content, sizeof content - 1) >= 0);
    close(descriptor);
    assert_string_equal(content, expected);
}

static uint8_t sample_entries[] = {0, 29, 0, 0, 0, 0, 0, 0, 255, 1, 0, 0, 0, 0, 0, 0};
static const dense_matrix sample = {sample_entries, .batch = 1,  .rows = 2,
                                    .cols = 2,      .stride = 8, .type = ASSAY_TYPE_U8};
static const char sample_text[] = "0 29\n255 1\n";

static void the_extension_picks_the_output(void **state)
{
    (void)state;
    static const char *const outputs[][2] = {
        {"out", sample_text},
        {"out.dat", sample_text},
        {"out.csv", "0,29\n255,1\n"},
        {"out.tsv", "0\t29\n255\t1\n"},
        {"out.mtx",
         "%%MatrixMarket matrix coordinate integer general\n2 2 3\n1 2 29\n2 1 255\n2 2 1\n"},
    };
    static const char *const refused[] = {"out.npz", "out.qc", "out.alist.gz", "out.ALIST"};
    failure why;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        assert_true(matrix_file_write(outputs[i][0], &sample, &why));
        assert_content(outputs[i][0], outputs[i][1]);
    }
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(matrix_file_can_write(refused[i], false, &why));
        assert_false(matrix_file_write(refused[i], &sample, &why));
        assert_non_null(strstr(why.message, "use .txt, .csv, .mtx or .npy"));
        assert_int_not_equal(access(refused[i], F_OK), 0);
    }
    assert_true(matrix_file_can_write(NULL, false, &why));
}

static void standard_output_is_appended_to(void **state)
{
    (void)state;
    failure why;
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    const int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    dup2(log, STDOUT_FILENO);
    const bool written =
        matrix_file_write(NULL, &sample, &why) && matrix_file_write("/dev/stdout", &sample, &why);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(log);
    assert_true(written);
    assert_content("log", "0 29\n255 1\n0 29\n255 1\n");
}

static void pipes_links_and_modes_survive(void **state)
{
    (void)state;
    failure why;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(matrix_file_write("pipe", &sample, &why));
    char received[sizeof sample_text] = "";
    assert_int_equal(read(reader, received, sizeof received - 1), sizeof received - 1);
    assert_string_equal(received, sample_text);
    close(reader);

    write_text("target", "old");
    assert_int_equal(chmod("target", 0640), 0);
    assert_int_equal(symlink("target", "link"), 0);
    assert_true(matrix_file_write("link", &sample, &why));
    assert_content("target", sample_text);
    struct stat target;
    assert_int_equal(stat("target", &target), 0);
    assert_int_equal(target.st_mode & ACCESSPERMS, 0640);
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    failure why;
    assert_int_equal(mkdir("kept", 0700), 0);
    write_text("kept/m.txt", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 5, .rlim_max = usual.rlim_max});
    const bool written = matrix_file_write("kept/m.txt", &sample, &why);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_content("kept/m.txt", "old");
    assert_int_equal(unlink("kept/m.txt"), 0);
    assert_int_equal(rmdir("kept"), 0); /* so no temporary is left */

    assert_false(matrix_file_write("kept/m.txt", &sample, &why));
    assert_string_equal(why.message, "kept/m.txt: No such file or directory");
    assert_false(matrix_file_write("/dev/full", &sample, &why));
    assert_string_equal(why.message, "/dev/full: No space left on device");
    assert_int_equal(why.status, EXIT_MACHINE_LACKS);
}

static void an_interrupted_write_leaves_nothing(void **state)
{
    (void)state;
    assert_int_equal(mkdir("stopped", 0700), 0);
    const pid_t child = fork();
    if (child == 0) {
        output_file first;
        output_file second;
        failure why;
        signal(SIGHUP, SIG_IGN);
        output_file_discard_on_signals();
        if (output_file_open(&first, "stopped/a.txt", &why) &&
            output_file_open(&second, "stopped/b.txt", &why)) {
            raise(SIGHUP);
            raise(SIGTERM);
        }
        _exit(1);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGTERM);
    assert_int_equal(rmdir("stopped"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_extension_picks_the_output),
        cmocka_unit_test(standard_output_is_appended_to),
        cmocka_unit_test(pipes_links_and_modes_survive),
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
        cmocka_unit_test(an_interrupted_write_leaves_nothing),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
