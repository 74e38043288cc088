#!/bin/sh
echo "rank $RANK is held"
until [ -e /tmp/go-on ]; do sleep 1; done
exec python torch_sum.py
