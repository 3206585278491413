"""The protocol's records. Import them only under ``TYPE_CHECKING``.

``npm run generate`` writes this file from the bridge's zod schemas.
"""

# fmt: off
# ruff: noqa: E501
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, TypedDict


class PendingArray(Protocol):
    array: Any

    def record(self) -> "Stack | Integers": ...


class ProductOperation(TypedDict):
    kind: Literal["product"]
    a: PendingArray
    b: PendingArray | None
    result: PendingArray


FloatType = Literal["float32", "float64", "complex64", "complex128"]


Structure = Literal["general", "detect", "positive", "hermitian", "symmetric"]


class DenseMatrix(TypedDict):
    a: PendingArray
    dtype: FloatType
    structure: Structure
    lower: bool


Transposition = Literal["N", "T", "H"]


class DenseSolveOperationSystem(TypedDict):
    b: PendingArray
    x: PendingArray
    trans: Transposition


class DenseSolveOperation(TypedDict):
    kind: Literal["dense-solve"]
    matrix: DenseMatrix | None
    handle: int | None
    system: DenseSolveOperationSystem | None


class Sparse(TypedDict):
    format: Literal["csr", "csc"]
    indptr: PendingArray
    indices: PendingArray
    data: PendingArray


Ordering = Literal["columns", "symmetric", "natural"]


class Pace(TypedDict):
    light: float
    heavy: float
    solve: float


class History(TypedDict):
    pace: Pace
    seconds: float | None
    spent: float
    solves: int | None
    allowance: float


class SparseSolveOperationSystem(TypedDict):
    b: PendingArray
    x: PendingArray
    trans: Transposition


class SparseSolveOperation(TypedDict):
    kind: Literal["sparse-solve"]
    matrix: Sparse | None
    ordering: NotRequired[Ordering]
    history: NotRequired[History]
    handle: int | None
    system: SparseSolveOperationSystem | None


class InverseOperation(TypedDict):
    kind: Literal["inverse"]
    matrix: DenseMatrix
    result: PendingArray


class DeterminantOperation(TypedDict):
    kind: Literal["determinant"]
    a: PendingArray
    sign: PendingArray
    logarithm: PendingArray


class CholeskyOperation(TypedDict):
    kind: Literal["cholesky"]
    a: PendingArray
    lower: bool
    clean: bool
    factor: PendingArray


class LuOperation(TypedDict):
    kind: Literal["lu"]
    a: PendingArray
    factor: PendingArray
    pivots: PendingArray


class SubstitutionOperationStepsItem(TypedDict):
    lower: bool
    unit: bool
    trans: Transposition


class SubstitutionOperation(TypedDict):
    kind: Literal["substitution"]
    pivots: PendingArray | None
    factor: PendingArray
    steps: Sequence[SubstitutionOperationStepsItem]
    b: PendingArray
    x: PendingArray


class QrOperation(TypedDict):
    kind: Literal["qr"]
    a: PendingArray
    reflectors: PendingArray
    tau: PendingArray


class QrBasisOperation(TypedDict):
    kind: Literal["qr-basis"]
    reflectors: PendingArray
    tau: PendingArray
    q: PendingArray


class LeastSquaresOperation(TypedDict):
    kind: Literal["least-squares"]
    a: PendingArray
    b: PendingArray
    rcond: float
    x: PendingArray
    residuals: PendingArray
    rank: PendingArray
    singularValues: PendingArray


class EigOperation(TypedDict):
    kind: Literal["eig"]
    a: PendingArray
    values: PendingArray
    vectors: PendingArray | None


class EvdEighOperationDriver(TypedDict):
    name: Literal["evd"]


class EvrEighOperationDriver(TypedDict):
    name: Literal["evr"]
    first: int


class GvdEighOperationDriver(TypedDict):
    name: Literal["gvd"]
    b: PendingArray
    type: int


EighOperationDriver = EvdEighOperationDriver | EvrEighOperationDriver | GvdEighOperationDriver


class EighOperation(TypedDict):
    kind: Literal["eigh"]
    a: PendingArray
    lower: bool
    driver: EighOperationDriver
    values: PendingArray
    vectors: PendingArray | None


class SvdOperationVectors(TypedDict):
    full: bool
    u: PendingArray
    vh: PendingArray


class SvdOperation(TypedDict):
    kind: Literal["svd"]
    a: PendingArray
    driver: Literal["gesdd", "gesvd"]
    values: PendingArray
    vectors: SvdOperationVectors | None


Operation = ProductOperation | DenseSolveOperation | SparseSolveOperation | InverseOperation | DeterminantOperation | CholeskyOperation | LuOperation | SubstitutionOperation | QrOperation | QrBasisOperation | LeastSquaresOperation | EigOperation | EighOperation | SvdOperation


Kind = Literal["product", "dense-solve", "sparse-solve", "inverse", "determinant", "cholesky", "lu", "substitution", "qr", "qr-basis", "least-squares", "eig", "eigh", "svd"]


class Stack(TypedDict):
    offset: int
    dtype: FloatType
    shape: Sequence[int]
    order: Literal["C", "F"]
    serial: NotRequired[int]


class Integers(TypedDict):
    offset: int
    length: int


Mode = Literal["auto", "gpu", "cpu", "kernel"]


class Blas(TypedDict):
    path: str


class Call(TypedDict):
    type: Literal["call", "prepare", "screen"]
    function: str
    mode: Mode
    always: bool
    device: int | None
    strict: bool
    blas: Blas | None
    threads: int | None
    isRepeat: bool
    operation: Operation


class Redone(TypedDict):
    type: Literal["redone"]
    function: str
    mode: Mode
    reason: str
    pid: int


class ReleaseGpuKernelRequest(TypedDict):
    type: Literal["release-gpu"]


class ClearCacheKernelRequest(TypedDict):
    type: Literal["clear-cache"]


class RetryKernelRequest(TypedDict):
    type: Literal["retry"]
    variables: Mapping[str, str]


class StatusKernelRequest(TypedDict):
    type: Literal["status"]
    probe: bool


class PingKernelRequest(TypedDict):
    type: Literal["ping"]


class SetBudgetKernelRequest(TypedDict):
    type: Literal["set-budget"]
    bytes: int | None


class ModeKernelRequest(TypedDict):
    type: Literal["mode"]
    mode: Mode


class ReleaseKernelRequest(TypedDict):
    type: Literal["release"]
    handle: int


KernelRequest = Call | Redone | ReleaseGpuKernelRequest | ClearCacheKernelRequest | RetryKernelRequest | StatusKernelRequest | PingKernelRequest | SetBudgetKernelRequest | ModeKernelRequest | ReleaseKernelRequest


class Installation(TypedDict):
    prefixes: Sequence[str]
    packageFolders: Sequence[str]
    openblas: str | None


class EnvironmentKernel(TypedDict):
    id: str
    runtimeDir: str


Handle = int | str


class Environment(TypedDict):
    installation: Installation
    kernel: EnvironmentKernel | None
    memory: Handle
    laneFd: int | None


class Prices(TypedDict):
    factor: float
    solve: float
    column: float


class Fill(TypedDict):
    entries: float
    flops: float


PricedMethod = Literal["cholesky", "lu", "matched"]


class QuoteBasis(TypedDict):
    free: Fill
    symmetric: Fill
    method: PricedMethod
    pace: Pace | None


class QuoteAskAfter(TypedDict):
    seconds: float
    spent: float | None


class Quote(TypedDict):
    original: Prices
    bridge: Prices
    basis: QuoteBasis
    askAfter: QuoteAskAfter | None


class SolvedAfter(TypedDict):
    method: str
    by: Literal["memory", "failure", "cost"]


class Solved(TypedDict):
    method: str
    iterations: int | None
    isOnly: NotRequired[bool]
    after: NotRequired[SolvedAfter]


CauseId = Literal["answer-doubtful", "bad-starting-point", "degenerate-eigen-gradient", "ill-conditioned", "index-out-of-range", "index-overflow", "malformed-pivots", "malformed-sparse-matrix", "matrix-not-examined", "multigrid-unsuited", "no-convergence", "non-finite-input", "not-positive-definite", "not-symmetric", "perfect-separation", "problem-unsuited-to-solver", "singular-matrix", "solver-failed", "dtype-mismatch", "mixed-array-libraries", "mixed-devices", "op-not-on-device", "shape-mismatch", "sparse-passed-to-dense", "cpu-only-build", "cuda-library-conflict", "cuda-library-missing", "driver-library-mismatch", "driver-missing", "driver-stub", "driver-stuck-after-suspend", "driver-too-old", "gpu-unreadable", "no-device", "nvml-failed", "nvml-hang", "autotuning-failed", "cuda-after-fork", "device-busy", "device-side-assert", "gpu-crowded", "gpu-error", "gpu-kernel-resources", "gpu-lost", "gpu-out-of-memory", "gpu-timeout", "handle-create-failed", "illegal-memory-access", "invalid-device-ordinal", "unsupported-gpu-arch", "abi-mismatch", "blas-library-broken", "compiler-missing", "cpu-unsupported", "host-out-of-memory", "mkl-missing", "native-crash", "native-hang", "openblas-missing", "openmp-conflict", "removed-api", "restart-after-install", "shared-memory-exhausted", "suitesparse-missing", "system-runtime-missing", "thread-limit", "backend-error", "bridge-busy", "bridge-failed", "bridge-missing", "kernel-is-better", "monitor-failed", "node-broken", "node-missing", "node-too-old", "platform-unsupported", "strict-fallback", "unknown-handle", "worker-out-of-memory"]


class Problem(TypedDict):
    cause: CauseId
    message: str
    fix: NotRequired[str]


class Passed(TypedDict):
    backend: str
    problem: Problem


class Outcome(TypedDict):
    backend: str
    reused: bool
    native: NotRequired[float]
    staysInKernelBelow: NotRequired[float]
    quote: NotRequired[Quote]
    solved: NotRequired[Solved]
    lane: NotRequired[int]
    passed: Sequence[Passed]
    reason: str | None
    fallback: bool
    note: str | None
    why: NotRequired[str]
    missing: Sequence[str]
    resend: bool
    raises: Literal["MemoryError", "ValueError"] | None


class Memory(TypedDict):
    total: int | None
    used: int | None


class HolderKernel(TypedDict):
    id: str
    pid: int


class Holder(TypedDict):
    kind: Literal["notebook", "process", "unknown"]
    name: str | None
    kernel: HolderKernel | None


class DeviceProcessesItem(TypedDict):
    pid: int
    memory: int | None
    holder: NotRequired[Holder]


class DeviceInstancesItem(TypedDict):
    id: str
    name: str
    memory: Memory


class Device(TypedDict):
    id: str
    kind: Literal["cpu", "gpu"]
    name: str
    memory: Memory
    processes: Sequence[DeviceProcessesItem]
    index: NotRequired[int]
    capability: NotRequired[str]
    utilization: NotRequired[float | None]
    temperature: NotRequired[float | None]
    power: NotRequired[float | None]
    powerLimit: NotRequired[float | None]
    isLimited: NotRequired[bool]
    isUnified: NotRequired[bool]
    instances: NotRequired[Sequence[DeviceInstancesItem]]


class Rates(TypedDict):
    single: float
    double: float
    transfer: float | None


class BackendStatus(TypedDict):
    cause: NotRequired[str]
    message: NotRequired[str]
    fix: NotRequired[str]
    name: str
    state: Literal["idle", "ready", "unavailable", "failed"]
    failedAt: NotRequired[float]
    library: NotRequired[str]
    version: NotRequired[str]
    calls: int
    rates: NotRequired[Rates]


class HandleFailureProcessesItem(TypedDict):
    pid: int
    memory: int | None
    holder: NotRequired[Holder]


class HandleFailure(TypedDict):
    at: float
    memory: NotRequired[Memory]
    processes: NotRequired[Sequence[HandleFailureProcessesItem]]


class HandleStatus(TypedDict):
    library: str
    device: str
    path: str
    version: str
    state: Literal["ready", "failed"]
    created: int
    uses: int
    lastError: str | None
    failure: NotRequired[HandleFailure]


class ReportedStatusBridge(TypedDict):
    cause: NotRequired[str]
    message: NotRequired[str]
    fix: NotRequired[str]
    pid: int | None


class ReportedStatusWorkersItem(TypedDict):
    kind: Literal["cpu", "cuda"]
    pid: int


class CacheStatusEntriesItem(TypedDict):
    backend: str
    format: Literal["dense", "csr", "csc"]
    dtype: str
    order: int
    method: str
    iterations: NotRequired[int | None]
    bytes: int
    hits: int
    reusedAnalysis: bool
    held: bool


class CacheStatus(TypedDict):
    budget: int
    bytes: int
    entries: Sequence[CacheStatusEntriesItem]


class AnyProblem(TypedDict):
    cause: str
    message: str
    fix: NotRequired[str]


class CallStatusPassedItem(TypedDict):
    backend: str
    problem: AnyProblem


class CallStatus(TypedDict):
    function: str
    mode: Mode
    backend: str
    reason: str | None
    passed: NotRequired[Sequence[CallStatusPassedItem]]
    holders: NotRequired[str | None]
    at: NotRequired[float]
    isFallback: NotRequired[bool]
    solved: NotRequired[Solved]


class LibraryStatus(TypedDict):
    cause: NotRequired[str]
    message: NotRequired[str]
    fix: NotRequired[str]
    name: str
    path: str | None


class FallbackPassedItem(TypedDict):
    backend: str
    problem: AnyProblem


class Fallback(TypedDict):
    function: str
    mode: Mode
    backend: str
    reason: str | None
    passed: NotRequired[Sequence[FallbackPassedItem]]
    holders: NotRequired[str | None]
    at: float
    isFallback: NotRequired[bool]
    solved: NotRequired[Solved]
    count: int


Phase = Literal["loading", "computing", "analysing", "coarsening", "factoring", "checking", "solving", "iterating"]


Confidence = Literal["confirmed", "likely", "possible"]


class FindingCulprits(TypedDict):
    noun: Literal["row", "column"]
    lines: Sequence[int]


class FindingSpectrum(TypedDict):
    least: float
    most: float


class Pattern(TypedDict):
    shape: Sequence[int]
    grid: Sequence[str]


class Finding(TypedDict):
    kind: str
    cause: CauseId | None
    confidence: Confidence
    summary: str
    because: NotRequired[str]
    details: Sequence[str]
    culprits: NotRequired[FindingCulprits]
    spectrum: NotRequired[FindingSpectrum]
    triangle: NotRequired[Literal["upper", "lower"]]
    pattern: NotRequired[Pattern]


class FoundProgress(TypedDict):
    type: Literal["found"]
    finding: Finding


class ShownProgress(TypedDict):
    type: Literal["shown"]
    property: Literal["regular", "definite"]


class SkippedProgress(TypedDict):
    type: Literal["skipped"]
    what: str
    why: str


class PendingProgress(TypedDict):
    type: Literal["pending"]
    checks: Sequence[str]


class SurveyedProgress(TypedDict):
    type: Literal["surveyed"]


Progress = FoundProgress | ShownProgress | SkippedProgress | PendingProgress | SurveyedProgress


class Activity(TypedDict):
    function: str
    backend: str
    phase: Phase
    progress: NotRequired[Progress]
    startedAt: float
    phaseStartedAt: float


class ReportedStatus(TypedDict):
    mode: Mode
    devices: Sequence[Device]
    backends: Sequence[BackendStatus]
    handles: Sequence[HandleStatus]
    bridge: ReportedStatusBridge
    workers: Sequence[ReportedStatusWorkersItem]
    cache: CacheStatus
    lastCall: CallStatus | None
    libraries: NotRequired[Sequence[LibraryStatus]]
    fallbacks: NotRequired[Sequence[Fallback]]
    activity: NotRequired[Activity | None]


class TextInquiry(TypedDict):
    type: Literal["text"]
    text: str


class PackageFacts(TypedDict):
    name: str
    version: str
    installer: str
    build: NotRequired[str]
    channel: NotRequired[str]


class FactsCpu(TypedDict):
    name: str
    flags: Sequence[str]


class FactsHost(TypedDict):
    total: int | None
    used: int | None


class FactsSharedMemory(TypedDict):
    total: int | None
    used: int | None


class GpuHolder(TypedDict):
    kind: Literal["this-kernel", "notebook", "process", "unknown"]
    name: str | None
    pid: int
    memory: int | None


class GpuFacts(TypedDict):
    name: str
    capability: NotRequired[str]
    total: int | None
    used: int | None
    holders: Sequence[GpuHolder]


class DriverFacts(TypedDict):
    state: Literal["present", "absent", "stub", "mismatched", "not-passed"]
    library: str | None
    libraryVersion: str | None
    moduleVersion: str | None
    cuda: NotRequired[str | None]
    hasHardware: bool | None
    isContainer: bool
    isWsl: bool


class FactsFrameworksItem(TypedDict):
    name: str
    reserved: int | None
    used: int | None


class FactsPinned(TypedDict):
    gpu: int
    host: int


class ArrayFacts(TypedDict):
    name: str
    library: str
    shape: Sequence[int | None]
    dtype: str | None
    device: str | None


class DeathFactsLine(TypedDict):
    number: int
    source: str
    isStart: NotRequired[bool]


class DeathFacts(TypedDict):
    signal: str | None
    exitCode: int | None
    line: DeathFactsLine | None
    frame: str | None
    importing: str | None
    wasOutOfMemory: bool
    isFinal: NotRequired[bool]


class Facts(TypedDict):
    platform: NotRequired[str]
    architecture: NotRequired[str]
    packages: NotRequired[Sequence[PackageFacts]]
    isConda: NotRequired[bool]
    versions: NotRequired[Mapping[str, str]]
    variables: NotRequired[Mapping[str, str]]
    cpu: NotRequired[FactsCpu]
    host: NotRequired[FactsHost]
    sharedMemory: NotRequired[FactsSharedMemory]
    gpus: NotRequired[Sequence[GpuFacts]]
    gpusRead: NotRequired[Literal["then", "since"]]
    driver: NotRequired[DriverFacts]
    frameworks: NotRequired[Sequence[FactsFrameworksItem]]
    pinned: NotRequired[FactsPinned]
    line: NotRequired[str]
    arrays: NotRequired[Sequence[ArrayFacts]]
    canRerun: NotRequired[bool]
    death: NotRequired[DeathFacts]


class KernelFactsEnvironment(TypedDict):
    prefix: str
    paths: Sequence[str]


class KernelFacts(TypedDict):
    pid: int
    facts: Facts
    environment: NotRequired[KernelFactsEnvironment]


class ArrayTraitsTextColumnsItem(TypedDict):
    label: str
    numeric: float
    distinct: float
    example: str | None


class ArrayTraits(TypedDict):
    library: str
    shape: Sequence[int | None]
    dtype: str | None
    device: str | None
    stored: int | None
    hasGradient: bool
    textColumns: Sequence[ArrayTraitsTextColumnsItem]


class Value(TypedDict):
    types: Sequence[str]
    scalar: NotRequired[float | str | bool | None]
    array: NotRequired[ArrayTraits]
    settings: NotRequired[Mapping[str, float | str | bool | None]]
    holds: NotRequired[Mapping[str, int]]


class ApplicationOperandsItem(TypedDict):
    keyword: str | None
    expression: int


class Application(TypedDict):
    form: Literal["function", "method", "operator", "attribute", "subscript"]
    name: str
    module: str
    head: int | None
    operands: Sequence[ApplicationOperandsItem]


class Expression(TypedDict):
    text: str | None
    alias: str | None
    isAtom: bool
    value: Value | None
    application: Application | None


class SilentFailure(TypedDict):
    residual: float | None
    largest: float | None
    info: NotRequired[int]


class StatementRest(TypedDict):
    code: str
    values: Sequence[int]


class Statement(TypedDict):
    before: str
    after: str
    isInLoop: bool
    rest: NotRequired[StatementRest]


class FailedCall(TypedDict):
    expressions: Sequence[Expression]
    root: int
    inner: Sequence[int]
    assembled: NotRequired[int]
    how: Literal["error", "warning", "silence", "asked", "slow"]
    raised: Sequence[str]
    silence: NotRequired[SilentFailure]
    statement: Statement | None
    updated: NotRequired[str]
    within: str | None
    mayHaveChanged: bool
    names: Mapping[str, str | None]


class HeldCall(TypedDict):
    call: FailedCall
    memory: Handle
    python: str
    variables: Mapping[str, str]
    token: str | None
    isPatient: bool


class FailureInquiry(TypedDict):
    type: Literal["failure"]
    error: str
    output: str
    raised: Sequence[Sequence[str]]
    kernel: KernelFacts
    held: HeldCall | None


class FallbackInquiry(TypedDict):
    type: Literal["fallback"]
    text: str
    causes: Sequence[CauseId]
    kernel: KernelFacts


class SlowInquiry(TypedDict):
    type: Literal["slow"]
    rewrite: str
    held: HeldCall
    mode: Mode
    seconds: float | None


class Moment(TypedDict):
    at: float
    error: str
    output: str
    causes: Sequence[CauseId] | None
    facts: Facts


class PastInquiry(TypedDict):
    type: Literal["past"]
    moment: Moment
    kernel: KernelFacts


class CellPiece(TypedDict):
    python: str
    file: str | None
    depth: int


class RunningCell(TypedDict):
    id: str | None
    source: str
    pieces: NotRequired[Sequence[CellPiece]]
    statement: NotRequired[Sequence[int] | None]


class Death(TypedDict):
    signal: str | None
    exitCode: int | None
    stderr: str
    stacks: str
    cell: RunningCell | None
    wasOutOfMemory: bool
    isFinal: NotRequired[bool]


class DeathInquiry(TypedDict):
    type: Literal["death"]
    death: Death


Inquiry = TextInquiry | FailureInquiry | FallbackInquiry | SlowInquiry | PastInquiry | DeathInquiry


class Fix(TypedDict):
    title: str
    code: NotRequired[str]
    command: NotRequired[str]
    link: NotRequired[str]
    rerun: NotRequired[Literal["cpu"]]
    examine: NotRequired[str]
    tried: NotRequired[str]
    needsRestart: bool
    titleSaysRestart: NotRequired[Literal[True]]


class Answer(TypedDict):
    bundle: NotRequired[Mapping[str, Any]]
    moment: NotRequired[Moment]
    remark: NotRequired[str]
    hint: NotRequired[Fix]
    isUnfinished: NotRequired[Literal[True]]


class MatrixWant(TypedDict):
    wants: Literal["matrix"]
    matrix: int
    rightSide: int | None
    centre: int | None
    needsDefinite: bool


class NonFiniteWant(TypedDict):
    wants: Literal["non-finite"]
    expression: int


class CopiesWant(TypedDict):
    wants: Literal["copies"]


Want = MatrixWant | NonFiniteWant | CopiesWant


class DenseMatrixCopyStorageValues(TypedDict):
    offset: int
    length: int


class DenseMatrixCopyStorage(TypedDict):
    format: Literal["dense"]
    values: DenseMatrixCopyStorageValues


class CsrCscCooMatrixCopyStorageValues(TypedDict):
    offset: int
    length: int


class CsrCscCooMatrixCopyStorage(TypedDict):
    format: Literal["csr", "csc", "coo"]
    outer: Integers
    inner: Integers
    values: CsrCscCooMatrixCopyStorageValues
    indexType: str


MatrixCopyStorage = DenseMatrixCopyStorage | CsrCscCooMatrixCopyStorage


class MatrixCopyLabels(TypedDict):
    rows: NotRequired[Sequence[str]]
    columns: NotRequired[Sequence[str]]


class MatrixCopyRightSideValues(TypedDict):
    offset: int
    length: int


class MatrixCopyRightSide(TypedDict):
    shape: Sequence[int]
    dtype: str
    values: MatrixCopyRightSideValues


class MatrixCopy(TypedDict):
    shape: Sequence[int]
    dtype: str
    precision: FloatType
    storage: MatrixCopyStorage | None
    labels: MatrixCopyLabels
    position: Sequence[int] | None
    rightSide: MatrixCopyRightSide | None
    openblas: str | None


class Supply(TypedDict):
    matrix: NotRequired[MatrixCopy]
    nonFinite: NotRequired[int]
    copies: NotRequired[Mapping[str, Sequence[int]]]
    refusal: NotRequired[str]


class Trial(TypedDict):
    imports: Sequence[str]
    values: Sequence[int]
    code: str


class LoadedTrialProgress(TypedDict):
    type: Literal["loaded"]


class UnloadableTrialProgress(TypedDict):
    type: Literal["unloadable"]


class RaisedTrialProgress(TypedDict):
    type: Literal["raised"]


class RanTrialProgress(TypedDict):
    type: Literal["ran"]
    warnings: Sequence[str]
    isFinite: bool | None
    shape: Sequence[int] | None
    figures: Sequence[float | None]
    seconds: float


TrialProgress = LoadedTrialProgress | UnloadableTrialProgress | RaisedTrialProgress | RanTrialProgress


class ExplanationEvidenceItem(TypedDict):
    text: str
    quote: NotRequired[str]


class Explanation(TypedDict):
    cause: str
    confidence: Confidence
    summary: str
    evidence: Sequence[ExplanationEvidenceItem]
    fixes: Sequence[Fix]
    alternatives: Sequence[str]
    pattern: NotRequired[Pattern]
    environment: NotRequired[Mapping[str, str]]


class DeathEvent(TypedDict):
    type: Literal["death"]
    kernelId: str
    death: Death
    explanation: Explanation | None


class ReportCallsItem(TypedDict):
    function: str
    line: int | None
    backend: str
    count: int
    seconds: float | None
    reused: int
    method: NotRequired[str | None]
    iterations: NotRequired[int | None]
    reason: str | None
    note: str | None
    why: NotRequired[str | None]
    interrupted: NotRequired[int | None]
    originalSeconds: float | None
    difference: float | None


class Unmoved(TypedDict):
    kind: str
    routine: str | None
    caller: str | None
    stayed: bool
    seconds: float


class ReportTime(TypedDict):
    seconds: float
    routed: float
    most: Unmoved | None


class ProfileLine(TypedDict):
    line: int | None
    source: str
    routed: float
    stayed: float
    other: float
    rest: float
    why: Sequence[str]
    others: Sequence[Unmoved]


class Report(TypedDict):
    mode: str
    summary: str
    calls: Sequence[ReportCallsItem]
    notes: Sequence[str]
    time: NotRequired[ReportTime]
    profile: NotRequired[Sequence[ProfileLine]]
    hints: NotRequired[Sequence[Fix]]


class FrameworkUsage(TypedDict):
    name: str
    reserved: int | None
    used: int | None


class Routing(TypedDict):
    mode: Mode | None
    since: float


class KernelNote(TypedDict):
    pid: int
    frameworks: Sequence[FrameworkUsage]
    routing: Routing | None
    variables: Mapping[str, str]


class RunningOriginal(TypedDict):
    function: str
    isComparison: bool
    startedAt: float


class Running(TypedDict):
    pid: int
    cell: str | None
    original: RunningOriginal | None


class KernelSessionKernel(TypedDict):
    id: str


class KernelSession(TypedDict):
    type: NotRequired[str | None]
    path: NotRequired[str | None]
    name: NotRequired[str | None]
    kernel: KernelSessionKernel | None


class ServerNote(TypedDict):
    pid: int
    sessions: Sequence[KernelSession]


class PaceMonitorCommand(TypedDict):
    type: Literal["pace"]
    seconds: float


Action = Literal["release", "retry", "clear-cache"]


class ActionMonitorCommand(TypedDict):
    type: Literal["action"]
    id: int
    kernel: str
    action: Action


MonitorCommand = PaceMonitorCommand | ActionMonitorCommand


class Effect(TypedDict):
    endedWorker: bool
    dropped: int
    bytes: int
    kept: int


class ActionReply(TypedDict):
    outcome: Literal["done", "waiting", "no-bridge"]
    effect: NotRequired[Effect]


class HoldingKernel(TypedDict):
    id: str
    pid: int


class HoldingProcessesItem(TypedDict):
    pid: int
    role: Literal["kernel", "bridge", "worker", "other"]
    command: str | None
    memory: Mapping[str, int | None]


class Holding(TypedDict):
    kind: Literal["notebook", "process", "unknown"]
    name: str | None
    kernel: HoldingKernel | None
    processes: Sequence[HoldingProcessesItem]
    frameworks: Sequence[FrameworkUsage]
    routing: Routing | None
    visibleDevices: Sequence[str] | None


class Driver(TypedDict):
    version: str | None
    cuda: str | None


class StatusBridge(TypedDict):
    pid: int


class StatusWorkersItem(TypedDict):
    kind: Literal["cpu", "cuda"]
    pid: int


class Status(TypedDict):
    mode: Mode
    devices: Sequence[Device]
    backends: Sequence[BackendStatus]
    handles: Sequence[HandleStatus]
    bridge: StatusBridge
    workers: Sequence[StatusWorkersItem]
    cache: CacheStatus
    lastCall: CallStatus | None
    libraries: NotRequired[Sequence[LibraryStatus]]
    fallbacks: NotRequired[Sequence[Fallback]]
    activity: NotRequired[Activity | None]


class KernelStatus(TypedDict):
    id: str
    status: Status


class SnapshotRunningItemOriginal(TypedDict):
    function: str
    isComparison: bool
    startedAt: float


class SnapshotRunningItem(TypedDict):
    pid: int
    cell: str | None
    original: SnapshotRunningItemOriginal | None
    id: str


class Snapshot(TypedDict):
    time: NotRequired[float]
    devices: Sequence[Device]
    holdings: NotRequired[Sequence[Holding]]
    driver: NotRequired[Driver]
    gpuProblem: NotRequired[AnyProblem]
    kernels: Sequence[KernelStatus]
    running: NotRequired[Sequence[SnapshotRunningItem]]
    problem: NotRequired[AnyProblem]
