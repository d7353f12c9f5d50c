// An Arduino Uno under simavr, as a library for grasp_cert/hardware/drivers/emulator.py.

#include <stdlib.h>
#include <string.h>

#include <avr_adc.h>
#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { CLOCK_HZ = 16000000, SUPPLY_MV = 5000, CHANNELS = 8, BUFFER = 1 << 16, MAX_PULSES = 4096 };

typedef struct {
  double channel, start, width;  // times in seconds
} Pulse;

typedef struct Board Board;

typedef struct {
  Board *board;
  int channel;
  avr_cycle_count_t rose;  // zero while low
} Pin;

struct Board {
  avr_t *avr;
  Pin pins[CHANNELS];
  Pulse pulses[MAX_PULSES];
  uint8_t input[BUFFER], output[BUFFER];
  int pulse_count, input_start, input_end, output_size, uart_full;
};

static avr_irq_t *uart(Board *board, int line) {
  return avr_io_getirq(board->avr, AVR_IOCTL_UART_GETIRQ('0'), line);
}

static void on_pin(avr_irq_t *irq, uint32_t level, void *context) {
  Pin *pin = context;
  Board *board = pin->board;
  const avr_cycle_count_t now = board->avr->cycle;
  if (level && !pin->rose) pin->rose = now;
  if (level || !pin->rose) return;
  if (board->pulse_count < MAX_PULSES) {
    board->pulses[board->pulse_count++] =
        (Pulse){pin->channel, (double)pin->rose / CLOCK_HZ, (double)(now - pin->rose) / CLOCK_HZ};
  }
  pin->rose = 0;
}

static void on_output(avr_irq_t *irq, uint32_t byte, void *context) {
  Board *board = context;
  if (board->output_size < BUFFER) board->output[board->output_size++] = byte;
}

static void feed_uart(Board *board) {
  while (!board->uart_full && board->input_start < board->input_end) {
    avr_raise_irq(uart(board, UART_IRQ_INPUT), board->input[board->input_start++]);
  }
}

static void on_uart_room(avr_irq_t *irq, uint32_t value, void *context) {
  ((Board *)context)->uart_full = 0;
  feed_uart(context);
}

static void on_uart_full(avr_irq_t *irq, uint32_t value, void *context) {
  ((Board *)context)->uart_full = value;
}

// The caller paces the emulation, so the chip's sleep takes no real time.
static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {}

static void stay_quiet(avr_t *avr, const int level, const char *format, va_list arguments) {}

static avr_cycle_count_t wake(avr_t *avr, avr_cycle_count_t when, void *context) { return 0; }

void board_reset(Board *board) {
  avr_t *avr = board->avr;
  avr_reset(avr);
  uint32_t no_flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
  // Otherwise a low D2 or D3 is polled as an interrupt source on every cycle.
  for (int line = 0; line < 2; line++) avr_extint_set_strict_lvl_trig(avr, line, 0);
  for (int channel = 0; channel < CHANNELS; channel++) board->pins[channel].rose = 0;
  board->input_start = board->input_end = board->uart_full = 0;
}

Board *board_new(const char *elf) {
  avr_global_logger_set(stay_quiet);
  elf_firmware_t firmware = {0};
  if (elf_read_firmware(elf, &firmware) != 0) return NULL;
  Board *board = calloc(1, sizeof(Board));
  avr_t *avr = board->avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->frequency = CLOCK_HZ;
  avr->vcc = avr->avcc = avr->aref = SUPPLY_MV;
  avr->sleep = skip_sleep;
  for (int channel = 0; channel < CHANNELS; channel++) {
    const int pin = channel + 2;
    board->pins[channel] = (Pin){board, channel, 0};
    avr_irq_t *irq = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(pin < 8 ? 'D' : 'B'), pin % 8);
    avr_irq_register_notify(irq, on_pin, &board->pins[channel]);
  }
  avr_irq_register_notify(uart(board, UART_IRQ_OUTPUT), on_output, board);
  avr_irq_register_notify(uart(board, UART_IRQ_OUT_XON), on_uart_room, board);
  avr_irq_register_notify(uart(board, UART_IRQ_OUT_XOFF), on_uart_full, board);
  board_reset(board);
  return board;
}

double board_time(Board *board) { return (double)board->avr->cycle / CLOCK_HZ; }

// False if the firmware has crashed.
int board_run_until(Board *board, double time) {
  avr_t *avr = board->avr;
  const avr_cycle_count_t end = time * CLOCK_HZ;
  if (end > avr->cycle) avr_cycle_timer_register(avr, end - avr->cycle, wake, NULL);
  feed_uart(board);
  while (avr->cycle < end) {
    const int state = avr_run(avr);
    if (state == cpu_Crashed || state == cpu_Done) return 0;
  }
  return 1;
}

// Returns how many bytes now wait to go down the wire. What does not fit is lost.
int board_write(Board *board, const uint8_t *bytes, int size) {
  const int waiting = board->input_end - board->input_start;
  if (size > BUFFER - waiting) size = BUFFER - waiting;
  memmove(board->input, board->input + board->input_start, waiting);
  memcpy(board->input + waiting, bytes, size);
  board->input_start = 0;
  return board->input_end = waiting + size;
}

const uint8_t *board_take_output(Board *board, int *size) {
  *size = board->output_size;
  board->output_size = 0;
  return board->output;
}

const Pulse *board_take_pulses(Board *board, int *size) {
  *size = board->pulse_count * sizeof(Pulse);
  board->pulse_count = 0;
  return board->pulses;
}

void board_set_analog(Board *board, int pin, int millivolts) {
  avr_raise_irq(avr_io_getirq(board->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + pin), millivolts);
}

void board_set_supply(Board *board, int millivolts) {
  board->avr->vcc = board->avr->avcc = board->avr->aref = millivolts;
}
