#!/bin/sh
# The tables of numbers in lib/ are what their generators write.
tools=$(dirname "$0")/../../../tools
"$tools/tables.py" --check && "$tools/character_sets.py" --check
