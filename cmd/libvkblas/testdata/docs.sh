# Gives the docs' code blocks what they take for granted, and cuts their long commands short.
eval "$(go env | grep -E '^GO(CACHE|MODCACHE|PATH|PROXY|SUMDB|FLAGS|ENV)=' | sed 's/^/export /')"
export HOME=$PWD GOBIN=$PWD/bin LD_LIBRARY_PATH=$INSTALLED/lib
ln -s "$INSTALLED" .local
ln -s "$REPOSITORY/examples" "$REPOSITORY/docs" .
cp "$REPOSITORY/shaders/include/vkblas.glsl" .
cp "$REPOSITORY/internal/bench/testdata/rocblas.log" bench.log
cp "$REPOSITORY/internal/bench/testdata/rocblas.yaml" profile.yaml
cp "$REPOSITORY/go.sum" .
command go mod init reader 2>/dev/null
printf '#!/bin/sh\nexec "%s" bench -f dot\n' "$INSTALLED/bin/vkblas-check" >my-program
chmod +x my-program

try_sh() {
	sed -i "s|/path/to/vkblas|$REPOSITORY|; s|app.cpp|-xc++ $REPOSITORY/cmd/libvkblas/testdata/cmake/main.c|" "$1"
	. "./$1"
}

try_yaml() { vkblas-check bench --yaml "$1"; }
try_glsl() { cp "$1" clip.comp; }

# A fragment becomes the body of a function, with its first lines outside if they embed a file.
try_go() {
	grep -q '^package ' "$1" && cp "$1" main.go && return
	{
		echo 'package reader; import (_ "embed"; "github.com/vkblas/vkblas/blas")'
		echo 'var (h *blas.Handle; n, batch int; x, y, norms blas.Slice[float32])'
		sed -n '/^\/\/go:/,/^$/p' "$1"
		echo 'func _() {'
		sed '/^\/\/go:/,/^$/d' "$1"
		sed -nE 's/^(\w+)(, err)? :=.*/_, _ = \1, err/p' "$1"
		echo '}'
	} >fragment.go
	go mod edit -replace "github.com/vkblas/vkblas=$REPOSITORY"
	go generate fragment.go
	go vet -mod=mod .
}

go() {
	case "$*" in
	test\ *) command go -C "$REPOSITORY" "$@" -n >/dev/null 2>&1 ;;
	install\ * | generate\ ./internal*) command go -C "$REPOSITORY" "$1" -n "${@:2}" >/dev/null 2>&1 ;;
	*) command go "$@" ;;
	esac
}

make() { command make -C "$REPOSITORY" --dry-run "$@" >/dev/null; }

vkblas-check() {
	local short=() arguments=("${@/#cublas/}")
	case "$*" in
	tune | *--json\ docs/*) short=(--help) ;;
	stress*) short=(--duration 1ns --seed 7) ;;
	bench*) short=(-i 1 -j 0) ;;
	sweep\ --from* | devices* | --case* | -f*) ;;
	sweep*) short=(--bytes 65536 --sample 1us -f dot -r f32 --set large) ;;
	*) short=(-f scal -r f32) ;;
	esac
	"$INSTALLED/bin/vkblas-check" "${arguments[@]}" "${short[@]}"
}
