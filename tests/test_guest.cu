/* The library inside someone else's CUDA program: graphs, threads with no context, and other GPUs.
 */
#include <assay/det.h>
#include <assay/gf2.h>
#include <assay/gf256.h>
#include <assay/lyra2.h>
#include <assay/tridiag.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <functional>
#include <random>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <thread>
#include <vector>

extern "C" {
#include <cmocka.h>
}

enum { INPUT_BYTES = 64 << 20, OUTPUT_BYTES = 32 << 20, SKIPPED = 3 };

using bytes = std::vector<uint8_t>;
using library_call = std::function<assay_status(assay_context *)>;

static cudaStream_t stream;
static uint8_t *input, *output;

#define DRIVER(function)                                                                           \
    reinterpret_cast<decltype(&function)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), #function))

/* Read as floats, the words are all finite. */
static void draw_input(unsigned seed)
{
    std::mt19937 draw(seed);
    std::vector<uint32_t> words(INPUT_BYTES / 4);
    for (uint32_t &word : words) {
        word = (draw() & 0x81FFFFFF) | 0x3E000000;
    }
    assert_false(cudaMemcpy(input, words.data(), INPUT_BYTES, cudaMemcpyHostToDevice));
    assert_false(cudaDeviceSynchronize());
}

static bytes output_of(const std::function<void()> &work)
{
    bytes found(OUTPUT_BYTES);
    assert_false(cudaMemsetAsync(output, 0x5C, OUTPUT_BYTES, stream));
    work();
    assert_false(cudaStreamSynchronize(stream));
    assert_false(cudaMemcpy(found.data(), output, OUTPUT_BYTES, cudaMemcpyDeviceToHost));
    return found;
}

static assay_context *context_on_stream()
{
    assay_context *context = assay_context_create();
    assay_context_set_stream(context, stream);
    assay_context_set_method(context, "cuda");
    return context;
}

static void assert_ok(assay_context *context, assay_status status)
{
    assert_string_equal(assay_context_message(context), "");
    assert_int_equal(status, ASSAY_OK);
}

static cudaGraphExec_t capture(const std::function<void()> &work)
{
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    assert_false(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    assert_false(cudaStreamEndCapture(stream, &graph));
    assert_false(cudaGraphInstantiate(&ready, graph));
    cudaGraphDestroy(graph);
    return ready;
}

static assay_gf2_matrix gf2(uint8_t *data, int64_t rows, int64_t cols)
{
    return {reinterpret_cast<uint64_t *>(data), rows, cols, (cols + 63) / 64};
}

static library_call gf2_product(int64_t m, int64_t k, int64_t n)
{
    return [=](assay_context *context) {
        return assay_gf2_mul(context, gf2(output, m, n), gf2(input, m, k),
                             gf2(input + INPUT_BYTES / 2, k, n), 0);
    };
}

static library_call gf256_product(int64_t m, int64_t k, int64_t n)
{
    return [=](assay_context *context) {
        return assay_gf256_mul(context, {output, m, n, n}, {input, m, k, k},
                               {input + INPUT_BYTES / 2, k, n, n}, 0);
    };
}

static library_call gf2_reduction(int64_t n, int64_t count)
{
    return [=](assay_context *context) {
        return assay_gf2_rref(context, gf2(output, n, n), nullptr, nullptr, nullptr,
                              gf2(input, n, n), count);
    };
}

static library_call gf256_inversion(int64_t n, int64_t count)
{
    return [=](assay_context *context) {
        return assay_gf256_inverse(context, {output, n, n, n},
                                   reinterpret_cast<assay_status *>(output + OUTPUT_BYTES / 2),
                                   {input, n, n, n}, count);
    };
}

static library_call determinants(int64_t n, int64_t batch)
{
    return [=](assay_context *context) {
        return assay_det_log(context, output, output + OUTPUT_BYTES / 2, nullptr,
                             {ASSAY_F32, input, n, n, batch, n * n});
    };
}

static library_call eigenvalues(int64_t n, int64_t batch)
{
    return [=](assay_context *context) {
        return assay_tridiag_eig(context, output,
                                 reinterpret_cast<assay_status *>(output + OUTPUT_BYTES / 2),
                                 {ASSAY_F32, input, input + INPUT_BYTES / 2, n, batch, n}, 0, n, 0);
    };
}

static library_call hashes(int64_t side, int64_t batch)
{
    return [=](assay_context *context) {
        return assay_lyra2(context, output, {input, 32, 32}, {input, 32, 0}, batch,
                           {ASSAY_LYRA2_V2, 1, side, side, 32});
    };
}

/* Each call is captured cold and warm, in one context whose workspace goes on growing. Only then
 * are the graphs launched, on inputs that no call has seen. */
static void test_graphs_outlive_growth(void **)
{
    const std::vector<library_call> calls = {hashes(4, 1000),
                                             hashes(32, 300),
                                             eigenvalues(40, 100),
                                             eigenvalues(3000, 1),
                                             determinants(4, 1000),
                                             determinants(100, 10),
                                             determinants(400, 3),
                                             determinants(600, 2),
                                             gf2_reduction(64, 100),
                                             gf2_reduction(1500, 20),
                                             gf256_inversion(200, 9),
                                             gf2_product(64, 1 << 20, 64),
                                             gf256_product(4, 10, 1 << 20),
                                             gf256_product(128, 128, 1 << 16),
                                             gf2_product(8192, 8192, 8192),
                                             gf256_product(3000, 3000, 3000)};
    assay_context *context = context_on_stream();
    std::vector<cudaGraphExec_t> graphs;
    draw_input(1);
    for (const library_call &call : calls) {
        const auto run = [&] { assert_ok(context, call(context)); };
        graphs.push_back(capture(run));
        run();
        graphs.push_back(capture(run));
    }
    assert_ok(context, assay_context_set_memory_limit(context, 1));
    draw_input(2);
    assay_context *plain = context_on_stream();
    for (size_t i = 0; i < graphs.size(); i++) {
        const bytes expected = output_of([&] { assert_ok(plain, calls[i / 2](plain)); });
        const bytes found = output_of([&] {
            assert_false(cudaGraphLaunch(graphs[i], stream));
            assert_false(cudaGraphLaunch(graphs[i], stream));
        });
        if (found != expected) {
            fail_msg("the graph of call %d gives other bytes than the call", int(i / 2));
        }
        cudaGraphExecDestroy(graphs[i]);
    }
    assay_context_destroy(plain);
    assay_context_destroy(context);
}

static void test_a_call_that_waits_leaves_the_capture_intact(void **)
{
    assay_context *context = context_on_stream();
    uint64_t on_host[2] = {};
    const auto assert_refused = [&](assay_status status) {
        assert_int_equal(status, ASSAY_BAD_ARGUMENT);
        assert_non_null(strstr(assay_context_message(context), "cannot be captured"));
    };
    const cudaGraphExec_t graph = capture([&] {
        assert_refused(
            assay_gf2_mul(context, {on_host, 2, 2, 1}, gf2(input, 2, 2), gf2(input, 2, 2), 0));
        assert_refused(assay_gf2_inverse(context, gf2(output, 9, 9), nullptr, gf2(input, 9, 9), 1));
        assert_refused(assay_gf2_rank(context, reinterpret_cast<int64_t *>(output),
                                      gf2(input, 22000, 22000), 1));
        assert_ok(context, gf2_product(100, 100, 100)(context));
    });
    assert_true(output_of([&] { assert_false(cudaGraphLaunch(graph, stream)); }) ==
                output_of([&] { assert_ok(context, gf2_product(100, 100, 100)(context)); }));
    cudaGraphExecDestroy(graph);
    assay_context_destroy(context);
}

static __global__ void spin_until(const volatile int *flag, long long most_cycles, int *released)
{
    for (const long long start = clock64(); !*flag && clock64() - start < most_cycles;) {
    }
    *released = *flag;
}

/* The kernel ahead of the call ends only when the call has returned, or else gives up. */
static void test_a_repeated_call_does_not_wait(void **)
{
    int *flags = nullptr;
    assert_false(cudaMallocHost(&flags, 2 * sizeof *flags));
    assay_context *context = context_on_stream();
    const library_call call = gf256_product(3000, 3000, 3000);
    assert_ok(context, call(context));
    flags[0] = flags[1] = 0;
    spin_until<<<1, 1, 0, stream>>>(flags, 10'000'000'000, flags + 1);
    assert_ok(context, call(context));
    *static_cast<volatile int *>(flags) = 1;
    assert_false(cudaStreamSynchronize(stream));
    assert_true(flags[1]);
    assay_context_destroy(context);
    cudaFreeHost(flags);
}

static bool has_context(int gpu)
{
    unsigned flags = 0;
    int active = 0;
    assert_false(DRIVER(cuDevicePrimaryCtxGetState)(gpu, &flags, &active));
    return active;
}

static int64_t rank_of_identity(int gpu, const char *method)
{
    uint64_t rows[] = {1, 2, 4};
    int64_t rank = -1;
    assay_context *context = assay_context_create();
    if (!assay_context_set_device(context, gpu) && !assay_context_set_method(context, method)) {
        assay_gf2_rank(context, &rank, {rows, 3, 3, 1}, 1);
    }
    assay_context_destroy(context);
    return rank;
}

static void test_a_call_on_the_cpu_creates_no_context(void **)
{
    assert_int_equal(rank_of_identity(0, nullptr), 3);
    assert_false(has_context(0));
}

static void test_a_second_gpu_leaves_the_first_alone(void **)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) || count < 2) {
        skip();
    }
    assert_int_equal(rank_of_identity(1, "cuda"), 3);
    assert_true(has_context(1));
    assert_false(has_context(0));
}

static void test_a_thread_keeps_its_current_context(void **)
{
    int64_t rank = 0;
    CUcontext current = nullptr;
    std::thread([&] {
        rank = rank_of_identity(0, "cuda");
        DRIVER(cuCtxGetCurrent)(&current);
    }).join();
    assert_int_equal(rank, 3);
    assert_null(current);
}

static void test_a_gpu_that_is_not_there(void **)
{
    assay_context *context = assay_context_create();
    assert_int_equal(assay_context_set_device(context, 999), ASSAY_UNAVAILABLE);
    assert_string_equal(assay_context_message(context), "there is no GPU 999");
    assay_context_destroy(context);
}

static int use_first_gpu(void **)
{
    return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) ||
           cudaMalloc(&input, INPUT_BYTES) || cudaMalloc(&output, OUTPUT_BYTES);
}

int main()
{
    int count = 0;
    if (const cudaError_t error = cudaGetDeviceCount(&count)) {
        printf("skipped: %s\n", cudaGetErrorString(error));
        return SKIPPED;
    }
    /* In this order, and before this program has a context of its own. */
    const CMUnitTest untouched[] = {
        cmocka_unit_test(test_a_call_on_the_cpu_creates_no_context),
        cmocka_unit_test(test_a_second_gpu_leaves_the_first_alone),
        cmocka_unit_test(test_a_thread_keeps_its_current_context),
        cmocka_unit_test(test_a_gpu_that_is_not_there),
    };
    const CMUnitTest on_a_stream[] = {
        cmocka_unit_test(test_graphs_outlive_growth),
        cmocka_unit_test(test_a_call_that_waits_leaves_the_capture_intact),
        cmocka_unit_test(test_a_repeated_call_does_not_wait),
    };
    const int failures = cmocka_run_group_tests(untouched, nullptr, nullptr);
    return failures + cmocka_run_group_tests(on_a_stream, use_first_gpu, nullptr) != 0;
}
