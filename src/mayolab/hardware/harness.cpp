// Plays the host to the Verilated accelerator.
//
// Usage: simulator CYCLE_LIMIT STALL_SEED. Standard input holds the requests, each as its number of
// words and then the words, all little-endian. For each, one line goes to standard output: the
// cycles taken, and then the response's words in hexadecimal. With a non-zero seed, the host stalls
// both streams at random.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "Vtop.h"
#include "verilated.h"

static bool read_word(uint32_t &word) {
    unsigned char bytes[4];
    if (std::fread(bytes, 1, 4, stdin) != 4)
        return false;
    word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t{bytes[3]} << 24;
    return true;
}

static void tick(Vtop &top) {
    top.clk = 0;
    top.eval();
    top.clk = 1;
    top.eval();
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    const uint64_t limit = std::strtoull(argv[1], nullptr, 10);
    const uint64_t stall_seed = std::strtoull(argv[2], nullptr, 10);
    std::mt19937_64 random(stall_seed);
    const auto willing = [&] { return stall_seed == 0 || random() % 3 == 0; };

    VerilatedContext context;
    context.threads(1);
    Vtop top(&context);
    top.in_valid = top.out_ready = 0;
    top.rst = 1;
    tick(top);
    top.rst = 0;

    for (uint32_t count; read_word(count);) {
        std::vector<uint32_t> request(count), response;
        for (uint32_t &word : request)
            if (!read_word(word))
                return 2;
        uint64_t cycles = 0;
        size_t sent = 0;
        for (bool done = false; !done; tick(top)) {
            if (++cycles > limit) {
                std::fprintf(stderr, "no response within %s cycles\n", argv[1]);
                return 1;
            }
            // Every output comes from a register, so these inputs do not change them.
            top.in_valid = sent < request.size() && willing();
            top.in_data = top.in_valid ? request[sent] : static_cast<uint32_t>(random());
            top.out_ready = willing();
            sent += top.in_valid && top.in_ready;
            if (top.out_valid && top.out_ready) {
                response.push_back(top.out_data);
                done = top.out_last;
            }
        }
        if (sent != request.size()) {
            std::fprintf(stderr, "the response came before the request had been read\n");
            return 1;
        }
        std::printf("%llu", static_cast<unsigned long long>(cycles));
        for (const uint32_t word : response)
            std::printf(" %08lx", static_cast<unsigned long>(word));
        std::printf("\n");
    }
    top.final();
    return 0;
}
