PREFIX ?= /usr/local
GO ?= go

.PHONY: build demo bench chaos fuzz test test-browser lint install clean postgres

build:
	$(GO) build -o bin/ ./cmd/...

demo: build postgres
	@$(GO) run ./internal/demo bin

# make bench WORK="fanout gateway" runs only those, and no micro-benchmarks. BENCHFLAGS=--help lists them, and the options.
bench: build postgres
ifeq ($(WORK)$(filter --help -h,$(BENCHFLAGS)),)
	$(GO) test -p 1 -run '^$$' -bench . -benchmem $(addprefix ./internal/,list/chain list/pipeline list/decorate mail/dkim)
endif
	$(GO) run ./internal/bench $(BENCHFLAGS) $(WORK)

# CHAOSFLAGS=--help lists the options.
chaos: build postgres
	$(GO) run ./internal/chaos $(CHAOSFLAGS)

# The go command fuzzes one target at a time.
FUZZTIME ?= 10s
fuzz:
	grep -ro --include='*_test.go' '^func Fuzz[A-Za-z0-9]*' internal | sort | while IFS=': ' read -r file _ target; do \
		$(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) "./$${file%/*}" || exit; \
	done

test: postgres
	$(GO) test -count=1 ./...

test-browser: postgres
	$(GO) test -count=1 -tags browser -run Browser ./internal/e2e

lint:
	$(GO) vet -tags browser ./...
	golangci-lint run
	cd man && mandoc -Tlint *.[157]

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(addprefix bin/,$(notdir $(wildcard cmd/*))) "$(DESTDIR)$(PREFIX)/bin"
	for section in 1 5 7; do \
		install -d "$(DESTDIR)$(PREFIX)/share/man/man$$section" && \
		install -m 644 man/*.$$section "$(DESTDIR)$(PREFIX)/share/man/man$$section" || exit; \
	done

clean:
	rm -rf bin

postgres:
	@$(GO) run ./internal/testenv/needpostgres
