"""For MicroPython: a clock that moves only by sleeping, and wraps as the Pico's does, but soon."""

PERIOD = 1 << 30
now_us = (PERIOD - 300) * 1000


def sleep_us(us):
    global now_us
    assert 0 <= us < 1_000_000
    now_us += us


def sleep_ms(ms):
    sleep_us(ms * 1000)


def ticks_ms():
    return now_us // 1000 % PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + PERIOD // 2) % PERIOD - PERIOD // 2
