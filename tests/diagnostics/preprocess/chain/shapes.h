#pragma once
#include "config.h"
