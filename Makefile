# Everything is built under $(BUILD). `make help` lists the targets.

VERSION = 0.3.0

PREFIX ?= /usr/local
# zsh leaves the tilde of PREFIX=~/.local alone.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
override DESTDIR := $(patsubst ~/%,$(HOME)/%,$(DESTDIR))
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/dft-diff
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
INSTALL ?= install
# The distribution's Python, which is the one that sees the packages of scripts/setup.
PYTHON ?= /usr/bin/python3
# How far the static analyser follows each function. This is clang's default.
ANALYZER_NODES ?= 225000

# ISA-L inflates faster than zlib. `make ISAL=` builds without it.
ISAL := $(shell $(PKG_CONFIG) --exists libisal && echo yes)

PACKAGES = ncursesw zlib libpcre2-8 libxxhash libzstd liblzma libelf libdw libcjson yaml-0.1 \
	   $(if $(ISAL),libisal)
# These are not linked, but loaded when they are needed.
LOADED = capstone
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	   -Wold-style-definition -Wpointer-arith -Wundef -Wvla -Wwrite-strings \
	   -Wno-missing-field-initializers $(if $(WERROR),-Werror)
SANITIZERS = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)

ALL_CPPFLAGS := -I. -D_GNU_SOURCE -DVERSION='"$(VERSION)"' $(if $(ISAL),-DHAVE_ISAL) \
		$(if $(filter -fsanitize% -static,$(SANITIZERS) $(CFLAGS) $(LDFLAGS)),-DFIXED_ALLOCATOR) \
		$(shell $(PKG_CONFIG) --cflags $(PACKAGES) $(LOADED)) $(CPPFLAGS)
# Without contraction, a formula gives the same digits on every CPU.
ALL_CFLAGS = -std=gnu11 -pthread -ffp-contract=off $(WARNINGS) $(SANITIZERS) $(CFLAGS)
ALL_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -ldl -lm $(LDLIBS)

# Only dft-summarize uses MPI. MPI names its pkg-config package; MPI= builds without it.
MPI ?= $(shell $(PKG_CONFIG) --exists ompi-c && echo ompi-c)
MPI_CPPFLAGS := $(if $(MPI),-DHAVE_MPI $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MPI))))
MPI_LIBS := $(if $(MPI),$(shell $(PKG_CONFIG) --libs $(MPI)))

PROGRAMS = dft-diff dft-record dft-summarize
SOURCES := $(sort $(shell find tools ui util -name '*.c'))
SUMMARIZE_SOURCES := $(filter tools/dft-summarize/%,$(SOURCES))
TEST_SOURCES := $(wildcard tests/unit/*.c)
BENCH_SOURCES := $(wildcard tests/bench/*.c)
ALL_SOURCES = $(SOURCES) $(TEST_SOURCES) $(BENCH_SOURCES) tests/fuzz/fuzzer.c tests/faults.c \
	      tests/client/top-row.c
HEADERS := $(shell find tools ui util tests -name '*.h')
SCRIPTS := .ci/run $(filter-out %/completion,$(wildcard scripts/*)) scripts/completion/dft-diff.bash
MANUAL := $(shell find Documentation -type f ! -name '*.1')
DISTRIBUTED = README.md Makefile tools ui util Documentation tests scripts .ci .clang-format \
	      .clang-tidy .eslintrc.json

LIBRARY = $(BUILD)/libdft-diff.a
TIDIED = $(BUILD)/tidy/$(ANALYZER_NODES)
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(filter %-test.c,$(TEST_SOURCES)))
BENCHMARKS = $(patsubst %.c,$(BUILD)/%,$(BENCH_SOURCES))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

# V=1 shows the commands.
say = $(if $(V),,@printf '  %-6s %s\n' '$(1)' '$(2)';)
link = $(call say,LINK,$@)$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LIBS)
pytest = BUILD='$(abspath $(BUILD))' $(PYTHON) -m pytest $(PYTEST_FLAGS)

all: $(PROGRAMS:%=$(BUILD)/%) ## build the programs

# Other settings rebuild all. Only a bare `make install`, as under sudo, takes what was built.
SETTINGS = CC CPPFLAGS CFLAGS LDFLAGS LDLIBS SANITIZE ISAL MPI
GIVEN = $(filter command environment,$(foreach name,$(SETTINGS),$(origin $(name))))
$(BUILD)/settings: export NOW = $(foreach name,$(SETTINGS),$(name)=$($(name)))
$(BUILD)/settings: $(if $(GIVEN)$(filter-out install deb,$(or $(MAKECMDGOALS),all)),FORCE)
	@mkdir -p $(@D); printenv NOW | cmp -s - $@ || printenv NOW >$@

# The dependencies name $(BUILD) itself, so they hold however that folder is spelled.
$(BUILD)/%.o: %.c Makefile $(BUILD)/settings
	@mkdir -p $(@D)
	$(call say,CC,$<)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -MT '$$(BUILD)/$*.o' -c -o $@ $<

$(BUILD)/ui/export/markup.o: ui/export/palette.css
$(BUILD)/ui/export/page/html.o: $(wildcard $(addprefix ui/export/page/*.,css js html))

$(LIBRARY): $(call objects,$(filter-out %/main.c $(SUMMARIZE_SOURCES),$(SOURCES)))
	$(call say,AR,$@)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/dft-diff $(BUILD)/dft-record: $(BUILD)/%: $(BUILD)/tools/%/main.o $(LIBRARY)
	$(link)

$(BUILD)/tools/dft-summarize/ranks.o $(TIDIED)/tools/dft-summarize/ranks.c: \
	ALL_CPPFLAGS += $(MPI_CPPFLAGS)

$(BUILD)/dft-summarize: $(call objects,$(SUMMARIZE_SOURCES)) $(LIBRARY)
	$(link) $(MPI_LIBS)

$(UNIT_TESTS): %: %.o $(call objects,$(filter-out %-test.c,$(TEST_SOURCES))) $(LIBRARY)
	$(link) $(shell $(PKG_CONFIG) --libs cmocka)

$(BUILD)/tests/client/top-row: %: %.o $(call objects,$(filter util/%,$(SOURCES)))
	$(link)

$(BENCHMARKS): %: %.o $(LIBRARY)
	$(link)

$(BUILD)/tests/fuzz/fuzzer: %: %.o $(LIBRARY)
	$(link) -fsanitize=fuzzer

$(BUILD)/tests/faults.so: tests/faults.c
	@mkdir -p $(@D)
	$(call say,CC,$<)$(CC) -D_GNU_SOURCE $(WARNINGS) -shared -fPIC -o $@ $<

check: all $(UNIT_TESTS) $(BUILD)/tests/faults.so $(BUILD)/tests/client/top-row ## run the tests; SANITIZE=address,undefined needs its own BUILD
	@SANITIZE='$(SANITIZE)' $(pytest) tests/unit tests/cli

check-corpus: all ## test against the third-party samples in CORPUS=DIR
	@test -d '$(CORPUS)' || { echo 'Give the folder of samples as CORPUS=DIR' >&2; exit 2; }
	@CORPUS='$(abspath $(CORPUS))' $(pytest) tests/corpus

check-browser: all ## drive the HTML report in headless Chromium and Firefox
	@$(pytest) tests/browser

check-install: ## build and run the tarball, the package and a clone of HEAD
	@$(pytest) tests/install

# The tests of faults and limits stop programs while they write their counts, which spoils the rest.
coverage: ## run the tests, and fail under 90% of the lines of util/ or of ui/
	@rm -f $$(find '$(BUILD)/coverage' -name '*.gcda' 2>/dev/null)
	@$(MAKE) --no-print-directory BUILD='$(BUILD)/coverage' CC=gcc \
		CFLAGS='-O0 --coverage -fprofile-update=atomic' check \
		PYTEST_FLAGS='--ignore tests/cli/test_faults.py --ignore tests/cli/test_limits.py'
	@for part in util ui; do echo "$$part/, by file in $(BUILD)/coverage/$$part.txt"; \
		gcovr --filter $$part/ --print-summary --fail-under-line 90 \
			--output '$(BUILD)'/coverage/$$part.txt '$(BUILD)/coverage' || exit; done

fuzz: all ## fuzz each parser for ten minutes; FUZZ_FLAGS=--help lists the choices
	@$(MAKE) --no-print-directory BUILD='$(BUILD)/fuzz' CC=clang CFLAGS='-O1 -g' \
		SANITIZE=fuzzer-no-link,address,undefined '$(BUILD)/fuzz/tests/fuzz/fuzzer'
	@BUILD='$(abspath $(BUILD))' PYTHONPATH=tests $(PYTHON) -B -m fuzz.run $(FUZZ_FLAGS)

bench: all $(BENCHMARKS) ## measure speed, or ONLY the benchmarks named; DUCKDB_PYTHON names a Python that has duckdb
	@$(BUILD)/tests/bench/browser
	@BUILD='$(abspath $(BUILD))' PYTHONPATH=tests $(PYTHON) -B tests/bench/peers.py $(ONLY)

lint: $(addprefix $(TIDIED)/,$(ALL_SOURCES)) ## check format, layering and scripts; analyse
	$(call say,FORMAT,C)clang-format --dry-run -Werror $(ALL_SOURCES) $(HEADERS)
	$(call say,LINT,scripts)shellcheck $(SCRIPTS)
	$(call say,LINT,tests)$(PYTHON) -m flake8 --max-line-length 100 tests
	$(call say,LINT,page)NODE_PATH=/usr/share/nodejs eslint --format unix ui/export/page/*.js
	$(call say,LINT,man)! groff -man -ww -z Documentation/*.1 2>&1 | grep .
	$(call say,LINT,layers)scripts/check-layers

$(TIDIED)/%: % $(HEADERS) .clang-tidy
	$(call say,TIDY,$<)clang-tidy --quiet $< -- $(ALL_CPPFLAGS) -std=gnu11 -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)
	@mkdir -p $(@D) && touch $@

format: ## reformat the C code
	$(call say,FORMAT,C)clang-format -i $(ALL_SOURCES) $(HEADERS)

install: all ## install under $(DESTDIR)$(PREFIX)
	$(INSTALL) -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(PROGRAMS:%=$(BUILD)/%)
	$(INSTALL) -D -m 644 -t '$(DESTDIR)$(MANDIR)/man1' $(PROGRAMS:%=Documentation/%.1)
	$(INSTALL) -D -m 644 scripts/completion/dft-diff.zsh '$(DESTDIR)$(ZSHDIR)/_dft-diff'
	for name in $(PROGRAMS); do $(INSTALL) -D -m 644 scripts/completion/dft-diff.bash \
		'$(DESTDIR)$(BASHDIR)'/$$name || exit; done
	@for file in README.md $(MANUAL); do \
		$(INSTALL) -D -m 644 $$file '$(DESTDIR)$(DOCDIR)'/$$file || exit; done

uninstall: ## remove what install put there
	rm -f $(PROGRAMS:%='$(DESTDIR)$(BINDIR)/%') $(PROGRAMS:%='$(DESTDIR)$(MANDIR)/man1/%.1') \
		$(PROGRAMS:%='$(DESTDIR)$(BASHDIR)/%') '$(DESTDIR)$(ZSHDIR)/_dft-diff'
	@rm -f '$(DESTDIR)$(DOCDIR)/README.md' $(MANUAL:%='$(DESTDIR)$(DOCDIR)/%')
	[ ! -d '$(DESTDIR)$(DOCDIR)' ] || find '$(DESTDIR)$(DOCDIR)' -type d -empty -delete

dist: ## make a source tarball in $(BUILD)
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/dft-diff-$(VERSION).tar.gz --sort name --owner 0 --group 0 \
		--numeric-owner --exclude __pycache__ --transform 's,^,dft-diff-$(VERSION)/,' $(DISTRIBUTED)

deb: all ## make a Debian package in $(BUILD)
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR='$(BUILD)/deb' PREFIX=/usr ZSHDIR=/usr/share/zsh/vendor-completions
	scripts/make-deb '$(BUILD)/deb' $(VERSION)

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.* ## /\1\t/p' Makefile | expand -t 15

.PHONY: all check check-corpus check-browser check-install coverage fuzz bench lint format \
	install uninstall dist deb clean help FORCE
.DELETE_ON_ERROR:

-include $(patsubst %.c,$(BUILD)/%.d,$(ALL_SOURCES))
