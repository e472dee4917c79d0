"""A run in the background or under nohup ignores these signals, and so would its children."""

import signal

signal.signal(signal.SIGINT, signal.default_int_handler)
for number in signal.SIGHUP, signal.SIGQUIT:
    signal.signal(number, signal.SIG_DFL)
