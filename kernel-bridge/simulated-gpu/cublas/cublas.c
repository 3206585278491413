/* cuBLAS: products, triangular solves and real vectors. */
#include <stdlib.h>

#include "common/machine.h"
#include "compute/lapack.h"
#include "compute/operands.h"

static const Statuses CUBLAS = {.not_initialized = 1,
                                .no_memory = 3,
                                .invalid_value = 7,
                                .execution_failed = 13,
                                .not_supported = 15};
#define BEGIN_CALL() sim_begin(&CUBLAS, __func__)

enum { TF32_MATH = 3, MATH_MODE_COUNT = 5, FULL_PRECISION_REDUCTION = 16, SIDE_LEFT = 0 };

typedef struct {
  int math_mode;
} Handle;

static const Kind HANDLE = {
    .name = "cublas", .device_bytes = 32 * MIB, .state_size = sizeof(Handle), .is_handle = true};

EXPORT int cublasGetProperty(int property, int *value) {
  static const int VERSION[] = {CUDA_MAJOR, CUDA_MAJOR == 12 ? 9 : 11, CUDA_MAJOR == 12 ? 3 : 0};
  return sim_version(&CUBLAS, __func__, VERSION, property, value);
}

EXPORT int cublasCreate_v2(void **handle) {
  Call call = BEGIN_CALL();
  sim_create(&call, &HANDLE, handle);
  return sim_end(&call);
}

EXPORT int cublasDestroy_v2(void *handle) {
  Call call = BEGIN_CALL();
  sim_destroy(&call, &HANDLE, handle);
  return sim_end(&call);
}

EXPORT int cublasSetMathMode(void *handle, int mode) {
  Call call = BEGIN_CALL();
  Handle *state = sim_use(&call, &HANDLE, handle);
  mode &= ~FULL_PRECISION_REDUCTION;
  if (sim_enum(&call, "mode", mode, MATH_MODE_COUNT)) state->math_mode = mode;
  return sim_end(&call);
}

/* A copy that keeps 10 of each single-precision number's 23 fraction bits. */
static Matrix in_tf32(Matrix source) {
  Matrix copy = new_matrix(source.type, source.rows, source.columns);
  copy_matrix(copy, source);
  uint32_t *words = copy.values;
  size_t count = (size_t)copy.rows * copy.columns * size_of(copy.type) / sizeof *words;
  for (size_t i = 0; i < count; i++) words[i] &= ~(uint32_t)0 << 13;
  return copy;
}

/* One argument of a batched product. */
typedef struct {
  const void *address;
  int leading;
  long long stride;
  int operation;
} Stack;

/* A stack's matrix that is `rows` by `columns` once its operation is applied. */
static Matrix member(Call *call, const char *name, Type type, Stack stack, int index, int rows,
                     int columns) {
  uintptr_t address = (uintptr_t)stack.address + (uintptr_t)stack.stride * index * size_of(type);
  return device_matrix(call, name, type, (void *)address, stack.operation ? columns : rows,
                       stack.operation ? rows : columns, stack.leading);
}

static int gemm(Call call, Type type, void *handle, int m, int n, int k, const void *alpha,
                Stack as, Stack bs, const void *beta, Stack cs, int count) {
  Handle *state = sim_use(&call, &HANDLE, handle);
  sim_enum(&call, "transa", as.operation, OPERATION_COUNT);
  sim_enum(&call, "transb", bs.operation, OPERATION_COUNT);
  sim_host_pointer(&call, "alpha", alpha);
  sim_host_pointer(&call, "beta", beta);
  sim_require(&call, count >= 0, "batchCount cannot be %d", count);
  sim_require(&call, count < 2 || !m || !n || cs.stride, "the results overlap: strideC is 0");
  sim_compute(&call);

  for (int i = 0; i < count && ok(&call); i++) {
    Matrix a = member(&call, "A", type, as, i, m, k);
    Matrix b = member(&call, "B", type, bs, i, k, n);
    Matrix c = member(&call, "C", type, cs, i, m, n);
    bool in_place = m && n && (c.values == a.values || c.values == b.values);
    if (!sim_require(&call, !in_place, "C is also an input")) break;

    bool truncate = state->math_mode == TF32_MATH && is_single(type);
    if (truncate) {
      a = in_tf32(a);
      b = in_tf32(b);
    }
    lapack(type, "gemm")(operation_letter(as.operation), operation_letter(bs.operation), &m, &n, &k,
                         alpha, a.values, &a.leading, b.values, &b.leading, beta, c.values,
                         &c.leading, CHAR_LENGTH, CHAR_LENGTH);
    deliver(&call, c);
    if (truncate) {
      free(a.values);
      free(b.values);
    }
  }
  return sim_end(&call);
}

static int trsm(Call call, Type type, void *handle, int side, int uplo, int trans, int diag, int m,
                int n, const void *alpha, const void *A, int lda, void *B, int ldb) {
  sim_use(&call, &HANDLE, handle);
  sim_enum(&call, "side", side, 2);
  sim_enum(&call, "uplo", uplo, FILL_MODE_COUNT);
  sim_enum(&call, "trans", trans, OPERATION_COUNT);
  sim_enum(&call, "diag", diag, 2);
  sim_host_pointer(&call, "alpha", alpha);
  int order = side == SIDE_LEFT ? m : n;
  Matrix a = device_matrix(&call, "A", type, A, order, order, lda);
  Matrix b = device_matrix(&call, "B", type, B, m, n, ldb);
  if (sim_compute(&call)) {
    lapack(type, "trsm")(&"LR"[side], fill_letter(uplo), operation_letter(trans), &"NU"[diag], &m,
                         &n, alpha, a.values, &lda, b.values, &ldb, CHAR_LENGTH, CHAR_LENGTH,
                         CHAR_LENGTH, CHAR_LENGTH);
    deliver(&call, b);
  }
  return sim_end(&call);
}

static Matrix vector(Call *call, const char *name, const void *address, int n, int increment) {
  sim_supported(call, increment == 1, "an increment other than 1");
  return device_vector(call, name, TYPE_D, address, n);
}

/* y = alpha x + beta y. A beta of zero does not read y. */
static int combine(Call call, void *handle, int n, const double *alpha, const double *X, int incx,
                   double beta, double *Y, int incy) {
  sim_use(&call, &HANDLE, handle);
  sim_host_pointer(&call, "alpha", alpha);
  Matrix x = vector(&call, "x", X, n, incx), y = vector(&call, "y", Y, n, incy);
  if (sim_compute(&call)) {
    double *from = x.values, *to = y.values;
    for (int i = 0; i < n; i++) to[i] = *alpha * from[i] + (beta ? beta * to[i] : 0);
    deliver(&call, y);
  }
  return sim_end(&call);
}

EXPORT int cublasDcopy_v2(void *handle, int n, const double *x, int incx, double *y, int incy) {
  return combine(BEGIN_CALL(), handle, n, &(double){1}, x, incx, 0, y, incy);
}

EXPORT int cublasDscal_v2(void *handle, int n, const double *alpha, double *x, int incx) {
  return combine(BEGIN_CALL(), handle, n, alpha, x, incx, 0, x, incx);
}

EXPORT int cublasDaxpy_v2(void *handle, int n, const double *alpha, const double *x, int incx,
                          double *y, int incy) {
  return combine(BEGIN_CALL(), handle, n, alpha, x, incx, 1, y, incy);
}

EXPORT int cublasDdot_v2(void *handle, int n, const double *X, int incx, const double *Y, int incy,
                         double *result) {
  Call call = BEGIN_CALL();
  sim_use(&call, &HANDLE, handle);
  sim_host_pointer(&call, "result", result);
  const double *x = vector(&call, "x", X, n, incx).values;
  const double *y = vector(&call, "y", Y, n, incy).values;
  if (sim_compute(&call)) {
    *result = 0;
    for (int i = 0; i < n; i++) *result += x[i] * y[i];
    deliver(&call, (Matrix){TYPE_D, result, 1, 1, 1});
  }
  return sim_end(&call);
}

#define ENTRY_POINTS(T)                                                                            \
  EXPORT int cublas##T##gemm_v2(void *handle, int transa, int transb, int m, int n, int k,         \
                                const void *alpha, const void *A, int lda, const void *B, int ldb, \
                                const void *beta, void *C, int ldc) {                              \
    return gemm(BEGIN_CALL(), TYPE_##T, handle, m, n, k, alpha, (Stack){A, lda, 0, transa},        \
                (Stack){B, ldb, 0, transb}, beta, (Stack){C, ldc, 0, 0}, 1);                       \
  }                                                                                                \
  EXPORT int cublas##T##gemmStridedBatched(                                                        \
      void *handle, int transa, int transb, int m, int n, int k, const void *alpha, const void *A, \
      int lda, long long strideA, const void *B, int ldb, long long strideB, const void *beta,     \
      void *C, int ldc, long long strideC, int count) {                                            \
    return gemm(BEGIN_CALL(), TYPE_##T, handle, m, n, k, alpha, (Stack){A, lda, strideA, transa},  \
                (Stack){B, ldb, strideB, transb}, beta, (Stack){C, ldc, strideC, 0}, count);       \
  }                                                                                                \
  EXPORT int cublas##T##trsm_v2(void *handle, int side, int uplo, int trans, int diag, int m,      \
                                int n, const void *alpha, const void *A, int lda, void *B,         \
                                int ldb) {                                                         \
    return trsm(BEGIN_CALL(), TYPE_##T, handle, side, uplo, trans, diag, m, n, alpha, A, lda, B,   \
                ldb);                                                                              \
  }
FOR_EACH_TYPE(ENTRY_POINTS)
