// The primitives that the layers are built from. Every tier computes the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace surgsdk::kernels {

// Kernels work on strips of this many 32-bit lanes: channels, or MC passes.
constexpr int kLanes = 16;
// MC passes are run this many at a time.
constexpr int kBlock = 64;
// Kernels work in whole tiles, so they may read and write this many rows, and then lanes, past an array's
// end.
constexpr int kSlackRows = 16;
constexpr int kSlackLanes = 64;
// Vectors are held within this, so that no infinity or NaN can reach the probabilities.
constexpr float kLargest = 1e30F;

constexpr int round_up(int value, int unit) { return (value + unit - 1) / unit * unit; }

// Seven-bit weights, packed as [strip][tap][depth / 4][lane][4]: each lane holds one output's weights for
// four neighbouring inputs. Padding is zero, so it does not matter what it is multiplied by.
struct Matrix {
  int strips = 0;
  int taps = 0;
  int depth = 0;  // inputs per tap, rounded up to MatrixKernels::depth_unit
  const int8_t* weights = nullptr;
  const int16_t* wide_weights = nullptr;  // in their place, for Winograd::kShorts or MatrixKernels::is_wide
  const int32_t* offsets = nullptr;       // what each sum starts from, to cancel the inputs' zero point
  const float* scale = nullptr;           // the real value of a unit of each sum
};

constexpr int kMaxTerms = 1 << 14;  // of a sum: taps x inputs
constexpr int kMaxSum = 1 << 28;    // all sums, with their offsets, lie strictly within this

// The faster way in which a tier can convolve with three taps, if it has one. Each kernel gives its own
// layout. Its sums come out too large, by 2 to the power of the value here; the caller's constants allow for
// that.
enum class Winograd { kNone = 0, kBytes = 1, kShorts = 3 };
constexpr int excess(Winograd form) { return 1 << static_cast<int>(form); }
constexpr size_t winograd_room(int depth) { return size_t{200} * round_up(depth, 64); }

// Rows of bytes times a matrix.
struct Product {
  Matrix matrix;
  const uint8_t* input = nullptr;  // the first row's first tap
  ptrdiff_t row_pitch = 0;
  ptrdiff_t tap_pitch = 0;
  int rows = 0;
  void* room = nullptr;  // for `winograd`: winograd_room(depth) bytes

  // Exactly one of these receives the results.
  uint8_t* bytes = nullptr;   // clamp(round(saturate16(sum >> shift) * multiplier / 2^15), low, high)
  int32_t* totals = nullptr;  // one row, which gains clamp(sum, low, high) for each row
  float* floats = nullptr;    // sum * (scale * gain) + bias
  ptrdiff_t output_pitch = 0;

  const int32_t* shift = nullptr;
  const int32_t* multiplier = nullptr;
  const int32_t* low = nullptr;
  const int32_t* high = nullptr;
  const float* bias = nullptr;
  float gain = 1;
};

// Steps of one direction of an LSTM. Each four strips of the matrix are the gates of 16 units: input, forget,
// cell and output. All but the cell gate come halved, since sigmoid(x) = (1 + tanh(x / 2)) / 2.
struct Recurrence {
  Matrix matrix;
  const float* inputs = nullptr;  // a row for each step: the input's share of each gate, and the bias
  ptrdiff_t input_pitch = 0;
  int steps = 0;
  float* cells = nullptr;     // carried from step to step
  uint8_t* states = nullptr;  // the state so far, then a row for each step; 128 + 127 h
};

// A source of mask bits, each set with probability keep / 2^digits.
struct Coin {
  uint64_t key = 0;
  uint32_t keep = 0;
  int digits = 0;
};

// Word `row` of pass `pass` holds the mask bits of elements 32 * row onwards. Each word is a hash of this
// counter, so it is the same in whatever order it is drawn.
constexpr uint32_t kRowStride = 0x9e3779b1;
constexpr uint32_t kPassStride = 0x6a09e667;
struct Counters {
  uint32_t first = 0;
  uint32_t line_stride = 0;
  uint32_t lane_stride = 0;
};

// Floats: outputs[r][c] = clamp(outputs[r][c] + the sum over k, in order, of scalars[k][r] * vectors[k][c]).
struct Affine {
  int rows = 0;
  int columns = 0;
  int depth = 0;
  const float* scalars = nullptr;  // depth x rows
  const float* vectors = nullptr;
  ptrdiff_t vector_pitch = 0;
  // With masks (depth / 32 x kBlock), vectors[k][c] stands for vectors[k] where its bit is set, and else
  // zero.
  const uint32_t* masks = nullptr;
  float floor = 0;
  float* outputs = nullptr;  // rows x kBlock, or one row of any length
};

// Four inputs of one step, and which of them each pass keeps.
struct Quad {
  static constexpr int kPickUnit = 16;
  int16_t values[4];                         // less their zero point, times 128
  uint16_t places[4];                        // step * channels + channel, modulo 2^16
  uint8_t picks[kBlock + sizeof(uint64_t)];  // kPickUnit times the subset, whose bit i stands for input i
};

constexpr int kSubsetColumns = 64;
struct SubsetTable {
  int16_t sums[16 * kSubsetColumns];
};

// What a step works in. It is one block so that, wherever it lies, it spreads evenly over the nearest cache.
struct SubsetRoom {
  static constexpr int kTables = 11;
  SubsetTable tables[kTables];  // these start as zeros
  int16_t sums[(kBlock + kSlackRows) * kSubsetColumns];
  int32_t totals[(kBlock + kSlackRows) * kSubsetColumns];
};

// One step of a convolution, for each pass: the bias plus the kept inputs' products, clamped, and then added
// to the totals where the masks keep it.
struct SubsetSums {
  const Quad* quads = nullptr;  // those that the taps see
  int count = 0;
  const int16_t* weights = nullptr;  // a row of kSubsetColumns for each place from `first_place`
  int first_place = 0;
  int passes = 0;
  const int16_t* bias = nullptr;
  const int16_t* low = nullptr;
  const int16_t* high = nullptr;
  const uint32_t* masks = nullptr;  // words x kBlock
  int first_bit = 0;                // of the first column: 0 or 16
  SubsetRoom* room = nullptr;
};

struct MatrixKernels {
  int depth_unit = 0;
  int input_bias = 0;  // what the dot product takes off each byte, for Matrix::offsets to put back
  void (*multiply)(const Product&) = nullptr;
  void (*recur)(const Recurrence&) = nullptr;
  bool is_wide = false;  // its weights are 16 bits wide: [strip][tap][depth / 4][even, odd][lane][2]
};

// FOURS_LIMIT in layers.py.
constexpr int kFoursLimit = 128;

struct Kernels {
  int tier;
  MatrixKernels direct;
  // Faster ways to the same results, where the tier has them and the weights allow.
  const MatrixKernels* in_fours;
  Winograd winograd_form;
  void (*winograd)(const Product&);  // for three taps, with tap_pitch equal to row_pitch

  // bytes = round(values * scale + zero), saturated. NaN counts as 0. Reads exactly `count` values.
  void (*quantize)(const float* values, size_t count, float scale, float zero, uint8_t* bytes);
  void (*affine)(const Affine&);
  // In place, over classes x kBlock logits.
  void (*softmax)(float* logits, int classes, int passes);

  // Fills `lanes` words of each of `lines` lines, which are kBlock words apart.
  void (*draw_masks)(const Coin&, const Counters&, int lines, int lanes, uint32_t* masks);
  // Copies the bytes whose bits are set, and puts `zero` for the rest.
  void (*drop_bytes)(const uint8_t* bytes, size_t count, const uint32_t* masks, int zero, uint8_t* kept);
  // In place, over width x kBlock values: scales those whose bits are set, and zeroes the rest.
  void (*drop_floats)(float* values, int width, int passes, const uint32_t* masks, float gain);

  // Fills in each quad's picks from masks (words x kBlock) whose first bit is that of `first_place`.
  void (*pick_subsets)(Quad* quads, int count, const uint32_t* masks, int first_place);
  void (*add_subsets)(const SubsetSums&);
};

// The fastest kernels that this CPU runs, of tier `max_tier` (SURGSDK_TIER_*) or below.
const Kernels& select(int max_tier);

}  // namespace surgsdk::kernels
