// run: $CC --system $SRC -lSDL2 -o t && SDL_VIDEODRIVER=dummy ./t
#include <SDL2/SDL.h>

int main(void) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return printf("%s\n", SDL_GetError());
    SDL_Window *window = SDL_CreateWindow("frame", 0, 0, 8, 4, 0);
    SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
    SDL_SetRenderDrawColor(renderer, 0, 0, 255, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 255, 0, 0, 255);
    SDL_RenderFillRect(renderer, &(SDL_Rect){2, 1, 3, 2});
    Uint32 pixels[4][8];
    SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_ARGB8888, pixels, sizeof *pixels);
    SDL_RenderPresent(renderer);
    for (int y = 0; y < 4; y++, puts(""))
        for (int x = 0; x < 8; x++) putchar(pixels[y][x] == 0xffff0000 ? '#' : pixels[y][x] == 0xff0000ff ? '.' : '?');
    SDL_Quit();
}
