#include "frames.h"

namespace {

const uint8_t CRC_SIZE = 4;

uint32_t crc32(const uint8_t *bytes, uint8_t size) {
  uint32_t crc = 0xFFFFFFFF;
  while (size--) {
    crc ^= *bytes++;
    for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >> 1) ^ 0xEDB88320 : crc >> 1;
  }
  return ~crc;
}

}  // namespace

int8_t FrameReader::push(uint8_t byte) {
  if (byte != 0) {
    if (received < LONGEST_FRAME) bytes[received] = byte;
    if (received <= LONGEST_FRAME) received++;
    return INCOMPLETE;
  }
  const uint8_t encoded = received;
  received = 0;
  if (encoded == 0) return INCOMPLETE;
  return encoded > LONGEST_FRAME ? CORRUPT : decode(encoded);
}

// Frames are under 254 bytes, so each COBS code after the first stands for one zero.
int8_t FrameReader::decode(uint8_t encoded) {
  uint16_t next_code = bytes[0];
  for (uint8_t at = 1; at < encoded; at++) {
    const bool is_code = at == next_code;
    if (is_code) next_code += bytes[at];
    bytes[at - 1] = is_code ? 0 : bytes[at];
  }
  const int8_t size = encoded - 1 - CRC_SIZE;
  if (next_code != encoded || size < 1) return CORRUPT;
  const uint32_t crc = crc32(bytes, size);
  return memcmp(&crc, bytes + size, CRC_SIZE) == 0 ? size : CORRUPT;
}

void send_frame(uint8_t kind, const void *body, uint8_t size) {
  uint8_t frame[LONGEST_FRAME];
  frame[1] = kind;
  memcpy(frame + 2, body, size);
  const uint32_t crc = crc32(frame + 1, size + 1);
  memcpy(frame + 2 + size, &crc, CRC_SIZE);
  const uint8_t end = 2 + size + CRC_SIZE;
  frame[end] = 0;
  for (uint8_t at = 1, code = 0; at <= end; at++) {
    if (frame[at] == 0) {
      frame[code] = at - code;
      code = at;
    }
  }
  if (Serial.availableForWrite() > end) Serial.write(frame, end + 1);
}
