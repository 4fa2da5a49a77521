# A package manager puts node_modules/.bin first on PATH, and a Bun there would hide the hub's wrapper.
if [ -n "$REPOHUB_HOOK" ]; then PATH=${BASH_SOURCE[0]%/*/*}/bin:$PATH; fi
