.PHONY: lib install

PREFIX ?= /usr/local
BUILD ?= build
# Not every shell expands the ~ of PREFIX=~/.local.
prefix = $(shell realpath -ms -- "$(patsubst ~/%,$(HOME)/%,$(PREFIX))")
rocm = $(DESTDIR)$(prefix)/lib/vkblas/rocm
# All are links to the one library. The first is the name that a program then asks the loader for.
rocm_libraries = vkblas rocblas rocsolver hipblas amdhip64
link_flags = '$(abspath $(BUILD))/forwards.o' -Wl,-soname,libvkblas.so '-Wl,--version-script,$(CURDIR)/cmd/libvkblas/exports.map'

lib: ## Build the C library: build/libvkblas.so, build/include/vkblas.h and the ROCm root build/rocm
	@$(REQUIRE) gcc
	@rm -rf $(BUILD)/rocm $(BUILD)/forwards
	go run ./internal/capi/generate $(BUILD)
	cp $(BUILD)/include/vkblas.h $(BUILD)/rocm/include
	chmod 755 $(BUILD)/rocm/bin/hipcc
	for name in $(rocm_libraries); do ln -s ../../libvkblas.so $(BUILD)/rocm/lib/lib$$name.so; done
	$(CC) -std=c99 -O1 -fPIC -I$(BUILD)/rocm/include -Icmd/libvkblas -r -nostdlib -o $(BUILD)/forwards.o $(BUILD)/forwards/*.c
	@# go cannot see a change in forwards.o, and would keep an old library.
	@rm -f $(BUILD)/libvkblas.so
	CGO_ENABLED=1 go build -buildmode=c-shared -o $(BUILD)/libvkblas.so -ldflags "-w -extldflags \"$(link_flags)\"" ./cmd/libvkblas
	@rm $(BUILD)/libvkblas.h
	$(CC) -std=c99 -O2 -I$(BUILD)/include -o $(BUILD)/time-c-calls cmd/libvkblas/timer/main.c -L$(BUILD) -lvkblas '-Wl,-rpath,$$ORIGIN:$$ORIGIN/..'

install: lib ## Install the C library, its ROCm root, vkblas.pc and vkblas-check under PREFIX (default /usr/local)
	CGO_ENABLED=0 go build -o $(BUILD)/vkblas-check ./cmd/vkblas-check
	echo "prefix=$(prefix)" | sed 's/ /\\ /g' | cat - cmd/libvkblas/vkblas.pc.in >$(BUILD)/vkblas.pc
	install -D -m 755 -t "$(DESTDIR)$(prefix)/bin" $(BUILD)/vkblas-check
	install -D -m 755 -t "$(DESTDIR)$(prefix)/lib" $(BUILD)/libvkblas.so
	install -D -m 644 -t "$(DESTDIR)$(prefix)/lib/pkgconfig" $(BUILD)/vkblas.pc
	install -D -m 644 -t "$(DESTDIR)$(prefix)/include" $(BUILD)/include/vkblas.h
	install -D -m 755 -t "$(DESTDIR)$(prefix)/lib/vkblas" $(BUILD)/time-c-calls
	install -d "$(rocm)"
	cp -RP $(BUILD)/rocm/. "$(rocm)"
	chmod -R a+rX "$(rocm)"
	for name in $(rocm_libraries); do ln -sf ../../../libvkblas.so "$(rocm)/lib/lib$$name.so"; done
