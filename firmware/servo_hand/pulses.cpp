// Each channel owns 2.5 ms of the 20 ms frame. The timer interrupt comes a little before each
// edge and then waits for it, so other interrupts cannot move an edge. The watchdog counts inside
// that interrupt: pulses cannot outlive it, even if the main loop hangs.

#include "pulses.h"

#include <util/atomic.h>

// The timer's ticks, the baud rate and the analogue pins are those of this chip at this clock.
#if !defined(__AVR_ATmega328P__) || F_CPU != 16000000L
#error "This sketch needs an ATmega328P at 16 MHz: an Arduino Uno R3, a Nano, or a 5 V Pro Mini."
#endif

namespace {

const uint8_t FIRST_PIN = 2;
const uint16_t TICKS_PER_US = 2;
const uint16_t SLOT = 2500 * TICKS_PER_US;
const uint16_t EARLY = 20 * TICKS_PER_US;  // enough to wait out another interrupt first
const uint16_t FRAME_MS = 20;
const uint16_t SHORTEST_US = 400, LONGEST_US = 2450;

Travel allowed[CHANNELS];
uint16_t hold_frames;
volatile uint16_t ticks[CHANNELS];
volatile uint16_t frames_left;
volatile PulseState state = BOOTED;

// Only the interrupt uses these.
uint8_t channel;
uint16_t slot_start = SLOT;
bool high;

// Drives D2 to D9 at the moment that the interrupt is early for.
inline void edge(uint8_t channels) {
  const uint16_t due = OCR1A + EARLY;
  const uint8_t d = (PORTD & 0x03) | (channels << 2), b = (PORTB & 0xFC) | (channels >> 6);
  while (int16_t(TCNT1 - due) < 0) {
  }
  PORTD = d;
  PORTB = b;
}

}  // namespace

ISR(TIMER1_COMPA_vect) {
  const uint16_t width = state == ARMED && !high ? ticks[channel] : 0;
  if (width || high) edge(width ? 1 << channel : 0);
  high = width;
  if (high) {
    OCR1A = slot_start + width - EARLY;
    return;
  }
  slot_start += SLOT;
  OCR1A = slot_start - EARLY;
  channel = (channel + 1) % CHANNELS;
  if (channel == 0 && state == ARMED && --frames_left == 0) state = TIMED_OUT;
}

void begin_pulses() {
  for (uint8_t index = 0; index < CHANNELS; index++) pinMode(FIRST_PIN + index, OUTPUT);
  TCCR1A = 0;
  TCCR1B = _BV(CS11);  // free-running at 2 MHz
  TCNT1 = 0;
  OCR1A = slot_start - EARLY;
  TIFR1 = _BV(OCF1A);
  TIMSK1 = _BV(OCIE1A);
}

bool arm_pulses(const Travel *travel, uint16_t hold_ms) {
  if (state == ARMED) return false;
  for (uint8_t index = 0; index < CHANNELS; index++) {
    const Travel range = travel[index];
    const bool unused = range.shortest == 0 && range.longest == 0;
    const bool sound =
        SHORTEST_US <= range.shortest && range.shortest <= range.longest && range.longest <= LONGEST_US;
    if (!unused && !sound) return false;
    allowed[index] = range;
    ticks[index] = 0;
  }
  frames_left = hold_frames = hold_ms / FRAME_MS + 1;
  state = ARMED;
  return true;
}

void set_pulses(const uint16_t *widths) {
  if (state != ARMED) return;
  for (uint8_t index = 0; index < CHANNELS; index++) {
    const Travel range = allowed[index];
    const uint16_t width = widths[index] ? constrain(widths[index], range.shortest, range.longest) : 0;
    ATOMIC_BLOCK(ATOMIC_FORCEON) { ticks[index] = width * TICKS_PER_US; }
  }
  ATOMIC_BLOCK(ATOMIC_FORCEON) { frames_left = hold_frames; }
}

void disarm_pulses() { state = DISARMED; }

PulseState pulse_state() { return state; }
