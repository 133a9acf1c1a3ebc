# A build may ask for any warning that gcc has for C.
set -eu
echo 'int x;' >a.c
for language in c common; do
    gcc -Q --help=warnings,$language | awk '$1 ~ /^-W[a-z0-9-]*[a-z0-9]$/ && $1 !~ /^-Werror/ { print $1 }'
done >options
[ "$(wc -l <options)" -gt 150 ]
"$CC" @options -c a.c
