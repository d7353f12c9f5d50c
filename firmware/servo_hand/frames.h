// Messages on the wire: kind, body and CRC-32, COBS-encoded, with a zero byte after each.
#pragma once

#include <Arduino.h>

const uint8_t LONGEST_FRAME = 48;

class FrameReader {
 public:
  static const int8_t INCOMPLETE = 0, CORRUPT = -1;

  // Takes one byte. When it ends a sound frame, returns the size of the kind and body in `bytes`.
  int8_t push(uint8_t byte);

  uint8_t bytes[LONGEST_FRAME];

 private:
  int8_t decode(uint8_t encoded);

  uint8_t received = 0;  // past LONGEST_FRAME, the frame is too long
};

// Drops the message if the serial buffer has no room for it.
void send_frame(uint8_t kind, const void *body, uint8_t size);
