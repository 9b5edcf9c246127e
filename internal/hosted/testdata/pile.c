// The pile game as a WASM module, with no C library. Requests are compact JSON, so a search finds each argument.
#define EXPORT(name) __attribute__((export_name(name)))

static char request[1 << 16], reply[256];
static unsigned length;
static long long tick, last_tick, piles[2];
static int busy[2]; // used only in the bots' instance

// Returns where text ends in the request, or 0.
static const char *after(const char *text) {
  for (const char *at = request; *at; at++) {
    int i = 0;
    while (text[i] && at[i] == text[i]) i++;
    if (!text[i]) return at + i;
  }
  return 0;
}

static long long number(const char *key, long long otherwise) {
  const char *at = after(key);
  if (!at) return otherwise;
  long long n = 0;
  while (*at >= '0' && *at <= '9') n = n * 10 + *at++ - '0';
  return n;
}

static void put(const char *text) {
  while (*text) reply[length++] = *text++;
}

static void put_number(long long n) {
  if (n >= 10) put_number(n / 10);
  reply[length++] = '0' + n % 10;
}

#define IS(method) (after("[\"" method "\"") == request + sizeof(method) + 2)

static void answer(void) {
  int team = after("\"team\":\"east\"") || after(",\"east\"]");
  if (IS("createGame")) {
    last_tick = number("\"ticks\":", 1000);
    put("[]"); // none of the optional methods
  } else if (IS("step")) {
    tick++;
  } else if (IS("apply")) {
    long long n = number("\"n\":", 0);
    if (n > number("\"most\":", 900)) put("\"too_much\"");
    else piles[team] += n;
  } else if (IS("observe")) {
    put("{\"tick\":"), put_number(tick), put(",\"pile\":"), put_number(piles[team]), put("}");
  } else if (IS("events")) {
    put("[]");
  } else if (IS("outcome")) {
    put(tick < last_tick ? "\"running\"" : piles[team] >= piles[!team] ? "\"win\"" : "\"loss\"");
  } else if (IS("report")) {
    put("{\"pile\":"), put_number(piles[team]), put("}");
  } else if (IS("createBot")) {
    busy[team] = after("\"level\":\"busy\"") != 0;
  } else if (IS("think")) {
    put(busy[team] ? "[{\"kind\":\"add\",\"n\":2}]" : "[]");
  }
}

EXPORT("alloc") char *alloc(unsigned size) {
  if (size >= sizeof request) __builtin_trap();
  return request;
}

EXPORT("call") unsigned long long call(char *text, unsigned size) {
  text[size] = 0;
  length = 0;
  answer();
  return (unsigned long long)(unsigned long)reply << 32 | length;
}
