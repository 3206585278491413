/* cuSPARSE: the product of a real matrix in rows with a vector. */
#include "common/machine.h"
#include "compute/operands.h"

static const Statuses CUSPARSE = {.not_initialized = 1,
                                  .no_memory = 2,
                                  .invalid_value = 3,
                                  .execution_failed = 6,
                                  .not_supported = 10};
#define BEGIN_CALL() sim_begin(&CUSPARSE, __func__)

enum { CUDA_R_64F = 1, INDEX_32I = 2 };

typedef struct {
  int64_t rows, columns, count;
  const void *starts, *indices, *values;
} Rows;

typedef struct {
  int64_t length;
  void *values;
} Vector;

static const Kind HANDLE = {.name = "cusparse", .device_bytes = 8 * MIB, .is_handle = true};
static const Kind ROWS = {.name = "cusparse-matrix", .state_size = sizeof(Rows), .on_host = true};
static const Kind VECTOR = {
    .name = "cusparse-vector", .state_size = sizeof(Vector), .on_host = true};

static int destroy(Call call, const Kind *kind, const void *id) {
  sim_destroy(&call, kind, id);
  return sim_end(&call);
}

EXPORT int cusparseDestroy(void *handle) { return destroy(BEGIN_CALL(), &HANDLE, handle); }
EXPORT int cusparseDestroySpMat(void *matrix) { return destroy(BEGIN_CALL(), &ROWS, matrix); }
EXPORT int cusparseDestroyDnVec(void *vector) { return destroy(BEGIN_CALL(), &VECTOR, vector); }

EXPORT int cusparseGetProperty(int property, int *value) {
  static const int VERSIONS[][3] = {{12, 5, 10}, {12, 9, 8}};
  return sim_version(&CUSPARSE, __func__, VERSIONS[CUDA_MAJOR - 12], property, value);
}

EXPORT int cusparseCreate(void **handle) {
  Call call = BEGIN_CALL();
  sim_create(&call, &HANDLE, handle);
  return sim_end(&call);
}

EXPORT int cusparseCreateCsr(void **matrix, int64_t rows, int64_t columns, int64_t count,
                             void *starts, void *indices, void *values, int startType,
                             int indexType, int base, int valueType) {
  Call call = BEGIN_CALL();
  sim_supported(&call, startType == INDEX_32I && indexType == INDEX_32I, "this index type");
  sim_supported(&call, base == 0 && valueType == CUDA_R_64F, "this base or value type");
  sim_require(&call, rows >= 0 && columns >= 0 && count >= 0 && count <= rows * columns,
              "the sizes do not agree");
  Rows *state = sim_create(&call, &ROWS, matrix);
  if (state) *state = (Rows){rows, columns, count, starts, indices, values};
  return sim_end(&call);
}

EXPORT int cusparseCreateDnVec(void **vector, int64_t length, void *values, int valueType) {
  Call call = BEGIN_CALL();
  sim_supported(&call, valueType == CUDA_R_64F, "this value type");
  sim_require(&call, length >= 0, "size cannot be negative");
  Vector *state = sim_create(&call, &VECTOR, vector);
  if (state) *state = (Vector){length, values};
  return sim_end(&call);
}

typedef struct {
  const Rows *a;
  const Vector *x, *y;
} Product;

static Product product(Call *call, void *handle, int operation, const double *alpha, void *matA,
                       void *vecX, const double *beta, void *vecY, int computeType, int algorithm) {
  sim_use(call, &HANDLE, handle);
  sim_supported(call, operation == 0 && algorithm == 0, "this operation or algorithm");
  sim_supported(call, computeType == CUDA_R_64F, "this compute type");
  sim_host_pointer(call, "alpha", alpha);
  sim_host_pointer(call, "beta", beta);
  Product p = {sim_use(call, &ROWS, matA), sim_use(call, &VECTOR, vecX),
               sim_use(call, &VECTOR, vecY)};
  if (ok(call)) {
    sim_require(call, p.x->length == p.a->columns && p.y->length == p.a->rows,
                "the vectors do not fit the matrix");
    sim_require(call, p.x->values != p.y->values, "Y is also an input");
  }
  return p;
}

static size_t workspace_bytes(const Rows *a) { return 8 + a->count / 64; }

EXPORT int cusparseSpMV_bufferSize(void *handle, int operation, const double *alpha, void *matA,
                                   void *vecX, const double *beta, void *vecY, int computeType,
                                   int algorithm, size_t *bytes) {
  Call call = BEGIN_CALL();
  Product p =
      product(&call, handle, operation, alpha, matA, vecX, beta, vecY, computeType, algorithm);
  if (sim_host_pointer(&call, "bufferSize", bytes)) *bytes = workspace_bytes(p.a);
  return sim_end(&call);
}

EXPORT int cusparseSpMV(void *handle, int operation, const double *alpha, void *matA, void *vecX,
                        const double *beta, void *vecY, int computeType, int algorithm,
                        void *workspace) {
  Call call = BEGIN_CALL();
  Product p =
      product(&call, handle, operation, alpha, matA, vecX, beta, vecY, computeType, algorithm);
  if (!ok(&call)) return sim_end(&call);
  const Rows a = *p.a;
  sim_array(&call, "externalBuffer", workspace, workspace_bytes(&a), 1);
  const int *starts = sim_array(&call, "csrRowOffsets", a.starts, a.rows + 1, sizeof(int));
  const int *indices = sim_array(&call, "csrColInd", a.indices, a.count, sizeof(int));
  const double *values = sim_array(&call, "csrValues", a.values, a.count, sizeof(double));
  const double *x = device_vector(&call, "X", TYPE_D, p.x->values, a.columns).values;
  Matrix result = device_vector(&call, "Y", TYPE_D, p.y->values, a.rows);
  if (!sim_compute(&call)) return sim_end(&call);

  double *y = result.values;
  bool is_valid = starts[0] == 0 && starts[a.rows] == a.count;
  for (int i = 0; is_valid && i < a.rows; i++) {
    double sum = 0;
    is_valid = starts[i] <= starts[i + 1] && starts[i + 1] <= a.count;
    for (int k = starts[i]; is_valid && k < starts[i + 1]; k++) {
      is_valid = indices[k] >= 0 && indices[k] < a.columns;
      if (is_valid) sum += values[k] * x[indices[k]];
    }
    y[i] = *alpha * sum + (*beta ? *beta * y[i] : 0);
  }
  if (sim_require(&call, is_valid, "an index is out of range")) deliver(&call, result);
  return sim_end(&call);
}
