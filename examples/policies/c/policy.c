// A Tag policy in C, with no libc and no heap.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(name)))
#define IMPORT(name) __attribute__((import_module("env"), import_name(name)))

enum { WIDTH = 25, CELLS = WIDTH * 15, FAR = 1000 };

IMPORT("log") void host_log(const char *text, size_t length);

static char input[4096], output[128];
static bool walls[CELLS], was_it;

// One buffer serves every call. The zero after the input makes it a C string.
EXPORT("alloc") char *alloc(size_t length) {
  if (length >= sizeof input)
    __builtin_trap();
  input[length] = 0;
  return input;
}

// The input has passed its schema and has no spaces, so finding a key is enough to read it.
static const char *after(const char *json, const char *key) {
  for (; *json; json++) {
    size_t n = 0;
    while (key[n] && json[n] == key[n])
      n++;
    if (!key[n])
      return json + n;
  }
  return json;
}

static int number(const char *json, const char *key) {
  int n = 0;
  for (json = after(json, key); *json >= '0' && *json <= '9'; json++)
    n = 10 * n + *json - '0';
  return n;
}

static bool flag(const char *json, const char *key) { return *after(json, key) == 't'; }

static int cell(const char *json) {
  return number(json, "\"y\":") * WIDTH + number(json, "\"x\":");
}

static char *put(char *out, const char *text) {
  while (*text)
    *out++ = *text++;
  return out;
}

static char *put_number(char *out, int n) {
  if (n >= 10)
    out = put_number(out, n / 10);
  *out = '0' + n % 10;
  return out + 1;
}

EXPORT("init") void init(const char *match_data, size_t length) {
  for (size_t i = 0, at = 0; i < length && at < CELLS; i++)
    if (match_data[i] == '#' || match_data[i] == '.')
      walls[at++] = match_data[i] == '#';
}

// A breadth-first search, which gives the steps from start to every cell.
static void steps_from(int start, int steps[CELLS]) {
  int queue[CELLS], tail = 0;
  for (int i = 0; i < CELLS; i++)
    steps[i] = FAR;
  steps[start] = 0;
  queue[tail++] = start;
  for (int head = 0; head < tail; head++) {
    int here = queue[head], x = here % WIDTH;
    int around[] = {x > 0 ? here - 1 : -1, x < WIDTH - 1 ? here + 1 : -1, here - WIDTH,
                    here + WIDTH};
    for (int i = 0; i < 4; i++) {
      int next = around[i];
      if (next >= 0 && next < CELLS && !walls[next] && steps[next] == FAR) {
        steps[next] = steps[here] + 1;
        queue[tail++] = next;
      }
    }
  }
}

// The cell of the best-paying gem that we reach before IT, or else of the least dangerous, or -1.
static int best_gem(const char *gems, const int mine[CELLS], const int theirs[CELLS]) {
  int best = -1;
  double best_score = -__builtin_inf();
  for (; *gems != ']'; gems = after(gems, "}")) {
    int at = cell(gems), lead = theirs[at] - mine[at];
    double score = lead > 0 ? number(gems, "\"value\":") / (mine[at] + 2.0) : lead;
    if (score > best_score) {
      best = at;
      best_score = score;
    }
  }
  return best;
}

EXPORT("think") uint64_t think(const char *obs, size_t length) {
  (void)length;
  const char *you = after(obs, "\"you\":"), *rival = after(obs, "\"rival\":");
  bool it = flag(you, "\"it\":");
  if (it != was_it)
    host_log(it ? "chasing" : "running", 7);
  was_it = it;

  int mine[CELLS], theirs[CELLS], gem = -1;
  steps_from(cell(you), mine);
  if (!it) {
    steps_from(cell(rival), theirs);
    gem = best_gem(after(obs, "\"gems\":["), mine, theirs);
  }

  char *out = output;
  if (gem < 0) {
    out = put(out, "[{\"kind\":\"chase\"}");
  } else {
    out = put_number(put(out, "[{\"kind\":\"move\",\"x\":"), gem % WIDTH);
    out = put_number(put(out, ",\"y\":"), gem / WIDTH);
    out = put(out, "}");
  }
  bool close =
      flag(rival, "\"visible\":") && !number(rival, "\"frozen\":") && mine[cell(rival)] <= 4;
  bool ready =
      flag(obs, "\"mayDash\":") && !number(you, "\"dashIn\":") && !number(you, "\"frozen\":");
  out = put(out, close && ready ? ",{\"kind\":\"dash\"}]" : "]");
  return (uint64_t)(uintptr_t)output << 32 | (uint64_t)(out - output);
}
