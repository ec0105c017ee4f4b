#!/bin/bash
# Prints where downloaded tools are kept, outside the checkout.
echo "${XDG_CACHE_HOME:-$HOME/.cache}/libobjc-rs"
