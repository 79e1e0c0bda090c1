/* Included before a C or C++ generator, to turn its random choices into draws. */
#ifndef __cplusplus

void candycorn_note_modulus(unsigned long long);
#define candycorn_modulus(value) \
    ({ __auto_type modulus_ = (value); candycorn_note_modulus(modulus_); modulus_; })

#else

#include <algorithm>
#include <random>

extern "C" unsigned long long candycorn_draw(unsigned long long most, int is_size);
extern "C" unsigned long long candycorn_raw_draw(unsigned long long most);
extern "C" void candycorn_note_modulus(unsigned long long modulus);

template <class T> T candycorn_modulus(T modulus) {
    if constexpr (std::is_integral<T>::value) candycorn_note_modulus(modulus);
    return modulus;
}

inline double candycorn_fraction() { return candycorn_draw((1ULL << 53) - 1, 0) * 0x1p-53; }

/* The simplest draw gives the value nearest zero. */
template <class T> T candycorn_between(T low, T high) {
    unsigned long long index = candycorn_draw((unsigned long long)high - low, 1);
    if (low >= 0) return low + index;
    unsigned long long below = -(unsigned long long)low, above = high > 0 ? high : 0;
    if (high >= 0 && index / 2 + index % 2 <= std::min(below, above))
        return index % 2 ? index / 2 + 1 : -(index / 2);
    return above > below ? low + index : high - index;
}

/* The simplest draws leave everything where it is. */
template <class Iterator> void candycorn_shuffle(Iterator first, Iterator last) {
    for (; last - first > 1; ++first)
        std::iter_swap(first, first + candycorn_draw(last - first - 1, 0));
}

namespace std {

#define CANDYCORN_SHUFFLE(Engine)                                                             \
    template <class I> void shuffle(I first, I last, Engine &) { candycorn_shuffle(first, last); } \
    template <class I> void shuffle(I first, I last, Engine &&) { candycorn_shuffle(first, last); }
#define CANDYCORN_ENGINE(Engine)                                  \
    template <> inline Engine::result_type Engine::operator()() { \
        return min() + candycorn_raw_draw(max() - min());         \
    }                                                             \
    CANDYCORN_SHUFFLE(Engine)

CANDYCORN_ENGINE(mt19937)
CANDYCORN_ENGINE(mt19937_64)
CANDYCORN_ENGINE(minstd_rand0)
CANDYCORN_ENGINE(minstd_rand)
CANDYCORN_SHUFFLE(random_device)

/* A distribution ignores its engine, so it does not matter which one that is. */
#define CANDYCORN_DISTRIBUTION(Standard, Default, value)                           \
    template <class T = Default> struct candycorn_##Standard : Standard<T> {       \
        candycorn_##Standard() {}                                                  \
        explicit candycorn_##Standard(T low) : Standard<T>(low) {}                 \
        candycorn_##Standard(T low, T high) : Standard<T>(low, high) {}            \
        template <class E> T operator()(E &engine) { return (*this)(engine, this->param()); } \
        template <class E> T operator()(E &, const typename Standard<T>::param_type &range) { \
            return value;                                                          \
        }                                                                          \
    };

CANDYCORN_DISTRIBUTION(uniform_int_distribution, int, candycorn_between(range.a(), range.b()))
CANDYCORN_DISTRIBUTION(uniform_real_distribution, double,
                       range.a() + (range.b() - range.a()) * candycorn_fraction())

}  // namespace std

#define uniform_int_distribution candycorn_uniform_int_distribution
#define uniform_real_distribution candycorn_uniform_real_distribution

#endif
