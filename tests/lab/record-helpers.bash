# shellcheck shell=bash
# For tests of the meter and the record.

# shellcheck source=helpers.bash
. "$(dirname "${BASH_SOURCE[0]}")/helpers.bash"

# Each is a prefix for one command of a job's script.
export OVER_RDMA='env OMPI_MCA_pml=ucx UCX_TLS=^tcp'
export OVER_TCP='env OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self'

# record_of JOB JQ_FILTER, as the job's owner.
record_of() { as_user ibguard job --json "$1" 2>/dev/null | jq -r "$2"; }
record_has() { [ "$(record_of "$1" "$2")" = "$3" ]; }
record_is_complete() { record_has "$1" .state complete; }

# shows JOB JQ_FILTER VALUE: prints the record where it does not.
shows() { equals "$(record_of "$1" "$2")" "$3" || { ibguard job "$1" && false; }; }

fabric_is() { wait_until 90 record_is_complete "$1" && shows "$1" .fabric "$2"; }

accounting_text() { sacct -X -n -P -j "$1" -o "${2:-SystemComment}"; }
accounted_as() { [ "$(accounting_text "$1" "${3:-}")" = "$2" ]; }

output_has() { grep -qsF -- "$2" "$1.out"; }

# The part of a script that accepts one upload, and the part that sends it: upload_to HOST SIZE.
export TAKE_UPLOAD='socat -u TCP6-LISTEN:7100,reuseaddr,ipv6only=0 OPEN:/dev/null'
upload_to() { echo "head -c $2 /dev/zero | socat -u - TCP:$1:7100,retry=100,interval=0.2"; }
