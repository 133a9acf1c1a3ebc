/* Encodes and decodes a chord with noise, as speech and as music. */
#include <math.h>

#include "opus.h"
#include "samples.h"

enum { FRAME = 960 };

static void play(int application, int bitrate) {
    OpusEncoder *encoder = opus_encoder_create(48000, 2, application, NULL);
    OpusDecoder *decoder = opus_decoder_create(48000, 2, NULL);
    opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bitrate));
    opus_encoder_ctl(encoder, OPUS_SET_VBR(0));
    double energy = 0;
    long bytes = 0;
    for (int frame = 0, time = 0; frame < 600; frame++) {
        opus_int16 samples[2 * FRAME];
        uint8_t packet[1500];
        for (int i = 0; i < 2 * FRAME; i++, time++) samples[i] = abs(time % 440 - 220) * 40 - abs(time % 294 - 147) * 60 + next() % 300;
        int size = opus_encode(encoder, samples, FRAME, packet, sizeof packet);
        if (opus_decode(decoder, packet, size, samples, FRAME, 0) != FRAME) exit(1);
        for (int i = 0; i < 2 * FRAME; i++) energy += samples[i] * samples[i];
        bytes += size;
    }
    printf("%ld bytes, %.0f dB\n", bytes, 10 * log10(energy));
}

int main(void) {
    play(OPUS_APPLICATION_VOIP, 16000);
    play(OPUS_APPLICATION_AUDIO, 128000);
}
