// Servo and sensor firmware for an Arduino Uno or Nano (ATmega328P, 16 MHz).
// Servos on D2 to D9, sensors on A0 to A5. docs/reference/protocol.md describes the messages.

#include <avr/sleep.h>

#include "frames.h"
#include "pulses.h"

const uint8_t PROTOCOL_VERSION = 1;
const uint32_t BAUD = 250000;  // exact at 16 MHz, unlike 115200
const uint8_t SENSORS = 6;
const uint8_t STATUS_PERIOD_MS = 10;
const uint8_t BANDGAP_INPUT = 14;  // the chip's own 1.1 V
const uint8_t BANDGAP_READINGS = 8;  // that are summed, after as many in which it settles

enum Kind : uint8_t { HELLO = 0x01, ARM, PULSES, DISARM, MEASURE, INFO = 0x81, STATUS, BANDGAP };

struct __attribute__((packed)) Arm {
  uint8_t version;
  uint16_t hold_ms;
  Travel travel[CHANNELS];
};

struct __attribute__((packed)) Status {
  uint32_t uptime_ms;
  uint8_t state;
  uint16_t bad_frames;
  uint16_t analog[SENSORS];
};

FrameReader reader;
Status status;
uint8_t bandgap_readings_left = 0;

// False if the message is not one of ours.
bool obey(uint8_t kind, const uint8_t *body, uint8_t size) {
  if (kind == HELLO && size == 0) {
    send_frame(INFO, &PROTOCOL_VERSION, 1);
  } else if (kind == ARM && size == sizeof(Arm) && body[0] == PROTOCOL_VERSION) {
    const Arm *arm = reinterpret_cast<const Arm *>(body);
    return arm_pulses(arm->travel, arm->hold_ms);
  } else if (kind == PULSES && size == 2 * CHANNELS) {
    set_pulses(reinterpret_cast<const uint16_t *>(body));
  } else if (kind == DISARM && size == 0) {
    disarm_pulses();
  } else if (kind == MEASURE && size == 0) {
    if (!bandgap_readings_left) bandgap_readings_left = 2 * BANDGAP_READINGS;
  } else {
    return false;
  }
  return true;
}

void receive() {
  // Bounded, so that a flood of bytes cannot keep the status from going out.
  for (uint8_t left = Serial.available(); left > 0; left--) {
    const int8_t size = reader.push(Serial.read());
    if (size == FrameReader::INCOMPLETE) continue;
    if (size == FrameReader::CORRUPT || !obey(reader.bytes[0], reader.bytes + 1, size - 1)) {
      status.bad_frames++;
    }
  }
}

void add_bandgap_reading(uint16_t counts) {
  static uint16_t sum = 0;
  if (--bandgap_readings_left < BANDGAP_READINGS) sum += counts;
  if (bandgap_readings_left) return;
  send_frame(BANDGAP, &sum, sizeof sum);
  sum = 0;
}

// One conversion at a time and never waiting, unlike analogRead().
void sample() {
  static uint8_t input = 0;
  if (bit_is_set(ADCSRA, ADSC)) return;
  if (input == BANDGAP_INPUT) {
    add_bandgap_reading(ADC);
  } else {
    status.analog[input] = ADC;
  }
  input = bandgap_readings_left ? BANDGAP_INPUT : (input + 1) % SENSORS;
  ADMUX = _BV(REFS0) | input;
  ADCSRA |= _BV(ADSC);
}

void report() {
  const uint32_t now = millis();
  if (now - status.uptime_ms < STATUS_PERIOD_MS) return;
  status.uptime_ms = now;
  status.state = pulse_state();
  send_frame(STATUS, &status, sizeof status);
}

void setup() {
  begin_pulses();
  Serial.begin(BAUD);
  ADMUX = _BV(REFS0);
  ADCSRA |= _BV(ADSC);
  set_sleep_mode(SLEEP_MODE_IDLE);
}

void loop() {
  receive();
  sample();
  report();
  if (!Serial.available()) sleep_mode();  // the millis() interrupt ends it within 1 ms
}
