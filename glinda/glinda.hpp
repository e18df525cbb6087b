#pragma once

#include "glinda/error.hpp"
#include "glinda/explain.hpp"
#include "glinda/handles.hpp"
#include "glinda/parallel_for.hpp"
#include "glinda/parallel_items.hpp"
#include "glinda/parallel_reduce.hpp"
#include "glinda/parallel_scan.hpp"
#include "glinda/parallel_steps.hpp"
#include "glinda/parallel_variants.hpp"
#include "glinda/partition.hpp"
#include "glinda/settings.hpp"
