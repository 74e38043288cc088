#!/bin/sh
# Plays a worker pod for mpirun: runs the command in a process that has the pod's host name.
pod=$1
shift
exec unshare --uts sh -c "hostname $pod && $*"
