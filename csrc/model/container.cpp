#include "model/container.h"

#include <array>
#include <cstring>

namespace surgsdk::model {
namespace {

constexpr uint32_t kFormatVersion = 2;

struct Header {
  char magic[8];
  uint32_t version;
  uint32_t checksum;
};

struct SectionHeader {
  char tag[4];
  uint32_t size;
};

template <class T>
T load(Bytes bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

// Row k has the effect of a byte that k more follow, so that eight bytes take one step.
constexpr auto kCrcTables = [] {
  std::array<std::array<uint32_t, 256>, 8> tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xedb88320);
      table[byte] = crc;
    }
  }
  return tables;
}();

// Takes the next section off `rest`, if a whole one is there.
bool take_section(Bytes& rest, SectionHeader& header, Bytes& content) {
  if (rest.size() < sizeof header) return false;
  header = load<SectionHeader>(rest);
  if (header.size > rest.size() - sizeof header) return false;
  content = rest.subspan(sizeof header, header.size);
  rest = rest.subspan(sizeof header + header.size);
  return true;
}

}  // namespace

uint32_t checksum(Bytes bytes) {
  uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    const uint64_t word = load<uint64_t>(bytes) ^ crc;
    crc = 0;
    for (unsigned i = 0; i < 8; ++i) crc ^= kCrcTables[7 - i][word >> 8 * i & 0xffU];
  }
  for (const std::byte byte : bytes)
    crc = (crc >> 8U) ^ kCrcTables[0][(crc ^ std::to_integer<uint32_t>(byte)) & 0xffU];
  return ~crc;
}

Status check_container(Bytes file) {
  if (file.size() < sizeof(Header)) return SURGSDK_NOT_A_MODEL;
  const auto header = load<Header>(file);
  if (std::memcmp(header.magic, "SURGMODL", sizeof header.magic) != 0) return SURGSDK_NOT_A_MODEL;
  if (header.version > kFormatVersion) return SURGSDK_MODEL_TOO_NEW;
  Bytes rest = file.subspan(sizeof header);
  if (header.version == 0 || header.checksum != checksum(rest)) return SURGSDK_MODEL_DAMAGED;
  SectionHeader section{};
  for (Bytes content; !rest.empty();) {
    if (!take_section(rest, section, content)) return SURGSDK_MODEL_DAMAGED;
  }
  return SURGSDK_OK;
}

Bytes find_section(Bytes file, const char* tag) {
  SectionHeader section{};
  for (Bytes content, rest = file.subspan(sizeof(Header)); take_section(rest, section, content);) {
    if (std::memcmp(section.tag, tag, sizeof section.tag) == 0) return content;
  }
  return {};
}

}  // namespace surgsdk::model
