/* Resizes a picture, writes it as PNG and as JPEG, and reads those back. */
#include "samples.h"
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"

enum { WIDTH = 1200, HEIGHT = 900 };

static uint8_t file[4 * WIDTH * HEIGHT], resized[3 * WIDTH * HEIGHT];
static int file_size;

static void append(void *unused, void *bytes, int size) {
    memcpy(file + file_size, bytes, size);
    file_size += size;
}

static void read_back(const char *format) {
    int width, height, channels;
    for (int round = 0; round < 4; round++) stbi_image_free(stbi_load_from_memory(file, file_size, &width, &height, &channels, 4));
    report(format, file, file_size);
    printf("%d by %d\n", width, height);
    file_size = 0;
}

int main(void) {
    stbir_resize_uint8(make_picture(1000, 1000), 1000, 1000, 0, resized, WIDTH, HEIGHT, 0, 3);
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 3, resized, 0);
    read_back("png");
    for (int quality = 50; quality < 100; quality += 22) {
        stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 3, resized, quality);
        read_back("jpeg");
    }
}
