// The mesh of loh1.toml: fine along the path from source to receiver, and coarse where waves only leave.
// Shear waves that the sides and the base reflect reach the receiver after the 9 s that are compared.
SetFactory("OpenCASCADE");
Box(1) = {-10000, -9000, -1000, 26000, 26000, 1000};
Box(2) = {-10000, -9000, -14000, 26000, 26000, 13000};
Coherence;
Physical Volume("layer") = {1};
Physical Volume("halfspace") = {2};

// Sizes grow with the distance from the path, and from the source. Faster growth reflects the short waves.
Field[1] = MathEval;
Field[1].F = "Max(270, 170 + 0.07*Sqrt(Max(Abs(0.6*x + 0.8*y - 5000) - 5000, 0)^2 + (0.6*y - 0.8*x)^2 + 6*Min(z + 500, 0)^2))";
Field[2] = MathEval;
Field[2].F = "Min(150 + 0.3*Sqrt(x^2 + y^2 + (z + 2000)^2), 1800)";
Field[3] = Min;
Field[3].FieldsList = {1, 2};
Background Field = 3;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
