// Servo pulses from Timer1, and the watchdog that ends them when the host falls silent.
#pragma once

#include <Arduino.h>

const uint8_t CHANNELS = 8;

// Microseconds. Both are zero for a channel with no servo.
struct __attribute__((packed)) Travel {
  uint16_t shortest, longest;
};

enum PulseState : uint8_t { BOOTED, ARMED, TIMED_OUT, DISARMED };

void begin_pulses();

// Refused while armed, so that the travel cannot change under a running servo.
bool arm_pulses(const Travel *travel, uint16_t hold_ms);

// Widths in microseconds, held to the travel; zero for no pulse. Feeds the watchdog.
void set_pulses(const uint16_t *widths);

// A pulse that has begun is finished first.
void disarm_pulses();

PulseState pulse_state();
