#!/bin/sh
# The tables of numbers in lib/ are what their generator writes.
exec "$(dirname "$0")/../../../tools/tables.py" --check
