channels: [conda-forge]
dependencies:
  [
    python=3.11,
    pytorch-cpu,
    scikit-learn,
    pandas,
    numpy,
    scipy,
    gdal,
    libgdal-hdf4,
    libgdal-netcdf,
    exactextract,
    rasterio,
    pyarrow,
    openpyxl,
    geopandas,
  ]
